// Conveniences for forms. Every form also works without them.

const LONGEST_WAIT = 120000;

function on(selector, type, handler) {
  for (const element of document.querySelectorAll(selector)) {
    element.addEventListener(type, () => handler(element));
  }
}

on("[data-copy]", "click", async (button) => {
  getSelection().selectAllChildren(button.previousElementSibling);
  await navigator.clipboard.writeText(button.previousElementSibling.textContent);
  button.textContent = document.getElementById("spoken").textContent = "Copied";
});

on("[data-fill]", "click", (button) => {
  const input = document.getElementById(button.dataset.fill);
  input.value = button.value;
  input.focus();
});

// A hidden folder, such as .git, is no part of a specification, and would count against its limits.
on("[webkitdirectory]", "change", (input) => {
  const wanted = new DataTransfer();
  for (const file of input.files) if (!file.webkitRelativePath.includes("/.")) wanted.items.add(file);
  input.files = wanted.files;
  input.form.elements.paths.value = [...input.files].map((file) => file.webkitRelativePath).join("\n");
});

// The server cuts off so large a request, and what was typed would go with it.
on("[data-max-bytes]", "change", (input) => {
  const inputs = [...input.form.querySelectorAll("[data-max-bytes]")];
  const files = inputs.flatMap((each) => [...each.files]);
  const { maxBytes, maxFiles } = input.dataset;
  const fits = files.length <= maxFiles && files.reduce((sum, file) => sum + file.size, 0) <= maxBytes;
  for (const each of inputs) each.setCustomValidity("");
  if (!fits) input.setCustomValidity(`A specification may hold at most ${maxBytes >> 20} MB in ${maxFiles} files.`);
  input.reportValidity();
});

on("[data-example]", "click", async ({ dataset }) => {
  const form = document.getElementById("submission");
  const archive = await (await fetch(dataset.example)).blob();
  const chosen = new DataTransfer();
  chosen.items.add(new File([archive], dataset.example.split("/").pop()));
  form.elements.specification.files = chosen.files;
  form.elements.name.value = dataset.name;
  form.elements.endpoint.value = dataset.endpoint;
  form.elements.side_effects.checked = true;
  form.elements.endpoint.focus();
});

// A button shows that its form is on the way. A download never leaves the page, hence the limit.
addEventListener("submit", ({ submitter, defaultPrevented }) => {
  if (defaultPrevented) return;
  submitter?.setAttribute("aria-busy", "true");
  setTimeout(rest, LONGEST_WAIT);
});
addEventListener("pageshow", rest);

function rest() {
  for (const button of document.querySelectorAll(".button[aria-busy]")) button.removeAttribute("aria-busy");
}

document.querySelector("[aria-invalid=true]")?.focus();
