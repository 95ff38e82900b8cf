// Tells the portal the browser's time zone, in which it then writes every date and reads every form.

const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const isKnown = () => document.cookie.split("; ").includes(`audition_zone=${zone}`);

if (!isKnown()) {
  document.cookie = `audition_zone=${zone}; path=/; max-age=31536000; samesite=lax`;
  // This first page was written in another zone. Only one that is safe to fetch again names it.
  const shown = document.documentElement.dataset.zone ?? zone;
  if (shown !== zone && isKnown() && document.querySelector("time")) location.reload();
}
