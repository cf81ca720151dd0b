// Indents a textarea as Python wants it. Tab is left alone, so that it still moves on to the next input.

const STEP = "    ";

/** Types over a range. Unlike setting the value, this keeps the browser's undo. */
function type(input, text, start = input.selectionStart, end = input.selectionEnd) {
  input.setSelectionRange(start, end);
  document.execCommand(text ? "insertText" : "delete", false, text);
}

function shiftLines(input, lineStart, change) {
  const { value, selectionStart, selectionEnd } = input;
  const lineEnd = `${value}\n`.indexOf("\n", Math.max(selectionStart, selectionEnd - 1));
  const lines = value.slice(lineStart, lineEnd);
  const shifted = lines.split("\n").map(change).join("\n");
  if (shifted === lines) return;
  type(input, shifted, lineStart, lineEnd);
  const end = Math.max(lineStart, selectionEnd + shifted.length - lines.length);
  input.setSelectionRange(selectionStart === selectionEnd ? end : lineStart, end);
}

export function indentOnKey(event) {
  const input = event.target;
  const before = input.value.slice(0, input.selectionStart);
  const lineStart = before.lastIndexOf("\n") + 1;
  const line = before.slice(lineStart);
  const command = event.ctrlKey || event.metaKey;
  if (event.isComposing || event.altKey || input.readOnly) return;
  if (event.key === "Enter" && !command) {
    const [indent] = line.match(/^[ \t]*/);
    const opensBlock = /^[^#]*:\s*(#.*)?$/.test(line);
    type(input, `\n${indent}${opensBlock ? STEP : ""}`);
  } else if (event.key === "Backspace" && !command && /^ +$/.test(line) && input.selectionStart === input.selectionEnd) {
    type(input, "", input.selectionStart - (line.length % STEP.length || STEP.length));
  } else if (event.key === "]" && command) {
    shiftLines(input, lineStart, (each) => STEP + each);
  } else if (event.key === "[" && command) {
    shiftLines(input, lineStart, (each) => each.replace(/^ {1,4}/, ""));
  } else {
    return;
  }
  event.preventDefault();
}
