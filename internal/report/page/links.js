
// Each card has an address, made of what it says and not of its place in the list.

// revealers has, by the id of each card, a function that lifts the filters that hide it.
const revealers = new Map();

// keepAddress puts a card's address into the address bar while the user has it open.
function keepAddress(node) {
  node.querySelector("summary").addEventListener("click", () => {
    const opening = !node.open;
    if (opening) history.replaceState(null, "", `#${node.id}`);
    else if (location.hash === `#${node.id}`) history.replaceState(null, "", location.href.split("#")[0]);
  });
}

// followAddress opens the card that the address names.
function followAddress() {
  const id = location.hash.slice(1);
  const isCard = revealers.has(id);
  document.getElementById("stale-link").hidden = isCard || !/^(finding|cause|type)-/.test(id);
  if (!isCard) return;
  const node = document.getElementById(id);
  if (node.hidden) revealers.get(id)();
  node.open = true;
  node.scrollIntoView();
  node.querySelector("summary").focus({ preventScroll: true });
}

function watchAddress() {
  addEventListener("hashchange", followAddress);
  // A link to the address that is already there changes nothing, yet its card may have been hidden since.
  addEventListener("click", (event) => {
    if (event.target.closest("a")?.hash === location.hash) followAddress();
  });
  followAddress();
}
