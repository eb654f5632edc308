// Blocks its loop until a client sets `released`.
function spin() {
  while (!globalThis.released) Math.sqrt(Math.random());
}
spin();
console.log('released', { by: 'the client' });
setTimeout(() => {}, 60_000);
