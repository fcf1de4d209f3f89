const filters = document.getElementById("filters");
const rows = [...document.querySelectorAll("main > details")];
const texts = rows.map((row) => row.textContent.toLowerCase());

function applyFilters() {
  const chosen = Object.fromEntries(new FormData(filters));
  const words = chosen.text.toLowerCase().split(" ");
  rows.forEach((row, index) => {
    const fits = ["level", "basis", "verdict"].every((name) => row.dataset[name].includes(chosen[name]));
    row.hidden = !fits || !words.every((word) => texts[index].includes(word));
  });
  filters.elements.shown.value = rows.filter((row) => !row.hidden).length + " of " + rows.length + " requirements";
}

filters.addEventListener("input", applyFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
applyFilters();
