// An answer is about the card as it stood when the question was asked, so a later edit marks it as out of date.
{
  const panel = document.querySelector(".lab-edit");
  const answer = panel.querySelector("#edit-answer");
  const stale = panel.querySelector(".lab-stale");
  let asked = false;

  panel.addEventListener("htmx:beforeRequest", () => {
    asked = stale.hidden = true;
    answer.replaceChildren();
  });
  panel.addEventListener("htmx:afterRequest", ({ detail }) => {
    // Signed out, the request ends at the sign-in page, which has no answer in it.
    if (!detail.successful || !answer.querySelector(".lab-answer")) {
      answer.textContent = "No answer: the server is away, or you are signed out. Your edits are still in the form.";
    }
    answer.scrollIntoView({ block: "nearest" });
  });
  panel.closest("form").addEventListener("input", ({ target }) => {
    if (asked && !target.closest("aside")) stale.hidden = false;
  });
}
