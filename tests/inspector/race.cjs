// Prints the order of its callbacks, which depends on the seed, and the time that the seed gave each.
const fs = require('node:fs');
const start = performance.now();
const note = (name) => console.log(name, (performance.now() - start).toFixed(3));
for (const round of [1, 2, 3]) {
  setTimeout(() => note(`timer ${round}`), round);
  fs.stat(__filename, () => note(`stat ${round}`));
}
