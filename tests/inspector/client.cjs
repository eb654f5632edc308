// Sessions over a socket, with a protocol client.
const assert = require('node:assert');
const { spawnSync } = require('node:child_process');
const { once } = require('node:events');
const http = require('node:http');
const { setTimeout: sleep } = require('node:timers/promises');
const CDP = require('chrome-remote-interface');
const launch = require('./launch.cjs');

const coil = process.argv[2];
const host = '127.0.0.1';
const portOf = (url) => Number(new URL(url).port);
const attach = (url) => CDP({ host, port: portOf(url) });
const run = (args) => spawnSync(coil, args, { cwd: __dirname, encoding: 'utf8' });

/** Sends a command, and gives the pause that follows. */
async function pauseAfter({ Debugger }, command) {
  const [pause] = await Promise.all([Debugger.paused(), command()]);
  return pause;
}

async function profilesABlockedScript() {
  const { child, url } = await launch(coil, ['--inspect=0', 'blocked.cjs']);
  const port = portOf(url);
  const [refusal] = await once(http.get({ host, port, path: '/json', headers: { host: 'example.test' } }), 'response');
  assert.strictEqual(refusal.resume().statusCode, 400);
  await assert.rejects(CDP({ host, port, target: `ws://${host}:${port}/guess` }));

  const client = await attach(url);
  const { Profiler, Runtime } = client;
  client._ws.send('{ not JSON');

  await Profiler.enable();
  await Profiler.start();
  await sleep(300);
  const { profile } = await Profiler.stop();
  assert.ok(profile.samples.length > 0);
  assert.ok(profile.nodes.some(({ callFrame }) => callFrame.functionName === 'spin'));

  await Runtime.enable();
  const logged = Runtime.consoleAPICalled();
  assert.strictEqual((await Runtime.evaluate({ expression: 'released = 6 * 7' })).result.value, 42);
  const { args } = await logged;
  const { result } = await Runtime.getProperties({ objectId: args[1].objectId, ownProperties: true });
  assert.deepStrictEqual([args[0].value, result[0].name, result[0].value.value], ['released', 'by', 'the client']);
  await client.close();
  child.kill('SIGKILL');
}

async function pausesABusyScriptAfterASignal() {
  const script = `JSON.parse = JSON.stringify = Map.prototype.get = Array.prototype.map = null;
    function spin(isDone) { process.kill(process.pid, 'SIGUSR1'); while (!isDone); }
    spin(false); console.log('left');`;
  const { url, ended } = await launch(coil, ['--inspect-port=0', '-e', script]);
  const client = await attach(url);
  await client.Debugger.enable();
  const [{ callFrameId, functionName }] = (await pauseAfter(client, client.Debugger.pause)).callFrames;
  assert.strictEqual(functionName, 'spin');
  await client.Debugger.evaluateOnCallFrame({ callFrameId, expression: 'isDone = true' });
  // Leaving lets the script go on.
  await client.close();
  assert.strictEqual((await ended).stdout, 'left\n');
}

async function stepsWithoutChangingASeededRun() {
  for (const seed of ['--seed=1', '--seed=2', '--seed=3']) {
    const { url, ended } = await launch(coil, [seed, '--inspect-brk=0', 'race.cjs']);
    const client = await attach(url);
    let steps = 0;
    client.Debugger.paused(() => sleep(5).then(() => ++steps && client.Debugger.stepInto()));
    await Promise.all([client.Debugger.enable(), client.Runtime.enable()]);
    await client.Debugger.setAsyncCallStackDepth({ maxDepth: 8 });
    await Promise.all([client.Runtime.executionContextDestroyed(), client.Runtime.runIfWaitingForDebugger()]);
    await client.close();
    assert.ok(steps > 20);
    assert.strictEqual((await ended).stdout, run([seed, 'race.cjs']).stdout);
  }
}

const pausesWhereASearchPoints = () => followSearch('late-reply.cjs');
// The first file's child must run without waiting for a client.
const pausesInTheChildOfATestRun = () => followSearch('--test', 'calm.cjs', 'late-reply.cjs');

async function followSearch(...program) {
  const [, command] = /pause there: coil (.*)/.exec(run(['--explore=20', ...program]).stdout);
  const { url, ended } = await launch(coil, ['--inspect-port=0', ...command.split(' ')]);
  const client = await attach(url);
  await client.Debugger.enable();
  const { callFrames } = await pauseAfter(client, client.Runtime.runIfWaitingForDebugger);
  assert.strictEqual(callFrames[0].functionName, 'onTimer');
  await client.close();
  assert.strictEqual((await ended).status, 1);
}

async function reachesAWorkerAsATarget() {
  const script = `new (require('node:worker_threads').Worker)('const where = "worker"; debugger', { eval: true })`;
  const { url, ended } = await launch(coil, ['--inspect-wait=0', '-e', script]);
  const client = await attach(url);
  await client.Target.setAutoAttach({ autoAttach: true, waitForDebuggerOnStart: true });
  const [{ sessionId }] = await Promise.all([client.Target.attachedToTarget(), client.Runtime.runIfWaitingForDebugger()]);
  await client.Debugger.enable({}, sessionId);
  const [{ callFrameId }] = (await pauseAfter(client, () => client.Runtime.runIfWaitingForDebugger({}, sessionId))).callFrames;
  const { result } = await client.Debugger.evaluateOnCallFrame({ callFrameId, expression: 'where' }, sessionId);
  assert.strictEqual(result.value, 'worker');
  await client.close();
  assert.strictEqual((await ended).status, 0);
}

(async () => {
  for (const check of [
    profilesABlockedScript,
    pausesABusyScriptAfterASignal,
    stepsWithoutChangingASeededRun,
    pausesWhereASearchPoints,
    pausesInTheChildOfATestRun,
    reachesAWorkerAsATarget,
  ]) {
    await check();
    console.log(`ok      ${check.name}`);
  }
})();
