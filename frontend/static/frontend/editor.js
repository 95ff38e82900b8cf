// The protocol editor: line numbers, and a diagram and lint that follow the text.

const form = document.getElementById("editor");
const { text, base } = form.elements;
const gutter = form.querySelector(".gutter");
const PAUSE = 350;
// The text outlives a reload or a lapsed session, for as long as the tab and the specification do.
const draftKey = `${form.getAttribute("action")} ${base.value}`;
let timer;
let asking = false;

function number() {
  const marked = [...form.querySelectorAll("[data-line]")].map((each) => Number(each.dataset.line));
  gutter.replaceChildren(...text.value.split("\n").map((_, index) => {
    const line = document.createElement(marked.includes(index + 1) ? "mark" : "span");
    line.textContent = index + 1;
    return line;
  }));
  gutter.scrollTop = text.scrollTop;
}

function show(html) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const lint = fresh.getElementById("lint");
  if (!lint) throw new Error("This is no preview.");
  document.getElementById("lint").replaceChildren(...lint.childNodes);
  // While the text is broken, the last diagram stays, dimmed.
  const [drawn, shown] = [fresh, document].map((each) => each.getElementById("drawn"));
  if (drawn.children.length) shown.replaceWith(drawn);
  else shown.classList.add("stale");
}

// One request at a time, and another if the text has changed meanwhile.
async function check() {
  if (asking) return;
  asking = true;
  const asked = text.value;
  try {
    const body = new URLSearchParams(new FormData(form));
    show(await (await fetch(form.dataset.preview, { method: "POST", body })).text());
  } catch {
    document.getElementById("lint").textContent = "The text could not be checked just now. It is kept in this tab.";
  }
  asking = false;
  number();
  if (asked !== text.value) check();
}

function select(line) {
  const lines = text.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  text.focus();
  text.setSelectionRange(start, start + (lines[line - 1] ?? "").length);
  text.scrollTop = (text.scrollHeight * (line - 1)) / lines.length - text.clientHeight / 2;
}

text.addEventListener("input", () => {
  number();
  clearTimeout(timer);
  timer = setTimeout(check, PAUSE);
  sessionStorage.setItem(draftKey, text.value);
});
text.addEventListener("scroll", () => (gutter.scrollTop = text.scrollTop));
form.addEventListener("click", ({ target }) => {
  if (target.dataset.line) select(Number(target.dataset.line));
  if ("discard" in target.dataset) sessionStorage.removeItem(draftKey);
});

form.elements.check.hidden = true;
const draft = sessionStorage.getItem(draftKey);
if (draft !== null && draft !== text.value && !("sent" in form.dataset)) {
  text.value = draft;
  document.getElementById("restored").hidden = false;
  check();
}
number();
