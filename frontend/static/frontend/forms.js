// Conveniences for forms. Every form also works without them.

function on(selector, type, handler) {
  for (const element of document.querySelectorAll(selector)) {
    element.addEventListener(type, () => handler(element));
  }
}

on("[data-copy]", "click", async (button) => {
  getSelection().selectAllChildren(button.previousElementSibling);
  await navigator.clipboard.writeText(button.previousElementSibling.textContent);
  button.textContent = "Copied";
});

// The server cuts off so large a request, and what was typed would go with it.
on("[data-max-bytes]", "change", (input) => {
  const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
  const limit = Number(input.dataset.maxBytes);
  input.setCustomValidity(size > limit ? `A specification may hold at most ${limit >> 20} MB.` : "");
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

document.querySelector("[aria-invalid=true]")?.focus();
