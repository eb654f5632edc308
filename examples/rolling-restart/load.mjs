// Keeps requests in flight until SIGTERM, and fails if one is lost or too few instances answered.
const [url, expectedInstances] = process.argv.slice(2);
const CLIENTS = 8;

const instances = new Set();
let [isRunning, answered, lost] = [true, 0, 0];
process.once('SIGTERM', () => {
  isRunning = false;
});

async function client() {
  while (isRunning) {
    const response = await fetch(url);
    const body = await response.text();
    if (response.ok) instances.add(body);
    if (response.ok) answered++;
    else lost++;
    if (answered + lost === 1) console.log('started');
  }
}

await Promise.all(Array.from({ length: CLIENTS }, client));
console.log(`${answered} requests answered by ${instances.size} instances, ${lost} lost`);
process.exitCode = lost === 0 && instances.size === Number(expectedInstances) ? 0 : 1;
