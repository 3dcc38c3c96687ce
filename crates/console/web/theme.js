// The theme follows the system until the button chooses the other one.

const root = document.documentElement;
root.dataset.theme = localStorage.getItem("theme") ?? "";

document.getElementById("theme")?.addEventListener("click", () => {
  const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  root.dataset.theme = root.dataset.theme === other ? "" : other;
  localStorage.setItem("theme", root.dataset.theme);
});
