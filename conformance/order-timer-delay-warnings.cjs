// A delay that is too large, negative or not a number becomes 1 ms, with a warning. The last two warn only once.
process.removeAllListeners('warning').on('warning', ({ name, message }) => console.log(name, JSON.stringify(message)));
for (const delay of [2 ** 31, Infinity, -5, -6, NaN, 'soon', undefined, 0]) {
  const timer = setTimeout(() => console.log('fired', delay), delay);
  console.log(delay, timer._idleTimeout);
}
