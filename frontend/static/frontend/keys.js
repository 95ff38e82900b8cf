// Follows the link whose `aria-keyshortcuts` is pressed. Each browser has other keys for `accesskey`.

addEventListener("keydown", (event) => {
  if (!event.altKey || event.ctrlKey || event.metaKey || event.repeat) return;
  if (event.target.matches("input, textarea, select")) return;
  // On a Mac, Alt with a letter makes another character.
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
  const link = document.querySelector(`[aria-keyshortcuts="Alt+${letter}"]`);
  if (!link) return;
  event.preventDefault();
  link.click();
});
