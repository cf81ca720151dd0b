// Cells as spreadsheets put them on the clipboard: tabs between them, and quotes around one with a tab or a line break.

const CELL = /(?:"((?:[^"]|"")*)"(?=[\t\n]|$)|([^\t\n]*))([\t\n]|$)/y;

/** Rows of texts. */
export function readCells(text) {
  text = text.replace(/\r\n?/g, "\n").replace(/\n$/, "");
  const rows = [[]];
  CELL.lastIndex = 0;
  for (;;) {
    const [, quoted, bare, end] = CELL.exec(text);
    // Quotes that guard nothing are the text's own, as around a line of lore.
    const guarded = quoted !== undefined && /["\t\n]/.test(quoted);
    rows.at(-1).push(guarded ? quoted.replaceAll('""', '"') : (bare ?? `"${quoted}"`));
    if (!end) return rows;
    if (end === "\n") rows.push([]);
  }
}

// A spreadsheet would run a text that begins like a formula. An apostrophe before it keeps it text.
const LIKE_FORMULA = /^'*\s*[=+@-]/;
const isFormula = (text) => LIKE_FORMULA.test(text) && !/^[+-]?[\d.]+$/.test(text);

export const withoutGuard = (text) => (text.startsWith("'") && isFormula(text) ? text.slice(1) : text);

export function writeCells(rows) {
  const guarded = (text) => (isFormula(text) ? `'${text}` : text);
  const quoted = (text) => (/^"|[\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return rows.map((row) => `${row.map(guarded).map(quoted).join("\t")}\n`).join("");
}
