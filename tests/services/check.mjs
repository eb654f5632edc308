// Runs each service of expected.tsv under load, and compares its report with what it should be told.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';

const [coil, reports, pattern = ''] = process.argv.slice(2);
const LOAD_MS = Number(process.env.LOAD_MS ?? 2500);
const NETWORK_DELAY_MS = 2;

/** Puts a network's delay in front of a server, and gives the new port. */
async function delayed(port) {
  const proxy = net.createServer({ noDelay: true }, (client) => {
    const server = net.connect({ port, host: '127.0.0.1', noDelay: true });
    client.on('data', (bytes) => setTimeout(() => server.write(bytes), NETWORK_DELAY_MS));
    server.pipe(client);
    client.on('error', () => {}).on('close', () => server.destroy());
    server.on('error', () => {}).on('close', () => client.destroy());
  });
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening');
  return proxy.address().port;
}

/** TypeScript runs as it is deployed: bundled and minified, with a source map. */
function argumentsFor(program) {
  if (!program.endsWith('.ts')) return [`programs/${program}`];
  const outfile = `built/${program.replace(/ts$/, 'cjs')}`;
  const tsconfigRaw = { compilerOptions: { experimentalDecorators: true } };
  const options = { bundle: true, minify: true, sourcemap: true, platform: 'node', packages: 'external' };
  buildSync({ entryPoints: [`programs/${program}`], outfile, tsconfigRaw, ...options });
  return ['--enable-source-maps', outfile];
}

async function send(port, agent, line, id) {
  const [method, path] = line.replace('N', id).split(' ');
  const headers = { 'content-type': 'application/json' };
  const body = JSON.stringify({ id, password: 'correct horse', email: `${'a'.repeat(22)}!` });
  const request = http.request({ host: '127.0.0.1', port, agent, method, path, headers });
  const [response] = await once(request.end(method === 'POST' ? body : undefined), 'response');
  await once(response.resume(), 'end');
  if (response.statusCode >= 300) throw new Error(`${line} gave ${response.statusCode}`);
}

async function load(port, lines, clients, pause) {
  const [agent, end] = [new http.Agent({ keepAlive: true }), Date.now() + LOAD_MS];
  let count = 0;
  const client = async () => {
    while (Date.now() < end) {
      await send(port, agent, lines[count % lines.length], 1 + (count++ % 100));
      if (pause > 0) await sleep(pause);
    }
  };
  await Promise.all(Array.from({ length: clients }, client)).finally(() => agent.destroy());
}

async function diagnose(program, requests, clients, pause) {
  const report = `${reports}/${program}.json`;
  const stdio = ['ignore', 'pipe', 'inherit'];
  const service = spawn(coil, [`--loop-report=${report}`, ...argumentsFor(program)], { env, stdio });
  const exit = once(service, 'exit');
  try {
    const [port] = await Promise.race([once(service.stdout, 'data'), exit]);
    await load(Number(port), requests.split(','), Number(clients), Number(pause));
  } finally {
    service.kill();
    await exit;
  }
  return JSON.parse(readFileSync(report, 'utf8'));
}

const env = { ...process.env };
for (const name of ['PGPORT', 'REDIS_PORT']) env[name] = await delayed(Number(env[name]));

const rows = readFileSync('expected.tsv', 'utf8').trim().split('\n').slice(1).map((line) => line.split('\t'));
const chosen = rows.filter(([program, , , , verdict]) => new RegExp(pattern).test(`${program} ${verdict}`));
let right = 0;
for (const [program, requests, clients, pause, verdict, name, alsoNamed = ''] of chosen) {
  const report = await diagnose(program, requests, clients, pause);
  const { function: named, file = '', text = '' } = report.responsible ?? {};
  const isRight =
    report.verdict === verdict && named === name && text.includes(alsoNamed) && (!name || file.endsWith(program));
  right += isRight;
  console.log(`${isRight ? 'ok    ' : 'FAILED'}  ${program.padEnd(24)}${report.verdict} ${text}`);
}
console.log(`${right} of ${chosen.length} are right`);
process.exitCode = right === chosen.length ? 0 : 1;
