// Drives Chromium's DevTools through a session: a breakpoint in TypeScript, a step over `await`, and a changed variable.
const assert = require('node:assert');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const os = require('node:os');
const CDP = require('chrome-remote-interface');
const launch = require('./launch.cjs');

/** This runs in DevTools' own page, on the models and actions behind its panels. */
async function session() {
  const until = async (what, find) => {
    for (let tries = 0; tries < 1200; tries++) {
      const found = await find();
      if (found) return found;
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    throw new Error(`DevTools never had ${what}`);
  };
  await until('its panels', () => document.querySelector('.root-view'));
  const paths = ['core/sdk/sdk', 'models/workspace/workspace', 'models/bindings/bindings', 'models/breakpoints/breakpoints', 'ui/legacy/legacy'];
  const [SDK, Workspace, Bindings, Breakpoints, UI] = await Promise.all(paths.map((path) => import(`./${path}.js`)));
  const models = () => SDK.TargetManager.TargetManager.instance().models(SDK.DebuggerModel.DebuggerModel);
  const model = await until('a paused target', () => models().find((it) => it.isPaused()));
  const binding = Bindings.DebuggerWorkspaceBinding.DebuggerWorkspaceBinding.instance();
  const frame = () => model.debuggerPausedDetails().callFrames[0];
  const line = async () => (await binding.rawLocationToUILocation(frame().location())).lineNumber + 1;
  const act = (name) => UI.ActionRegistry.ActionRegistry.instance().getAction(`debugger.${name}`).execute();
  async function actAndPause(name) {
    const before = model.debuggerPausedDetails();
    await act(name);
    await until(`a pause after ${name}`, () => model.isPaused() && model.debuggerPausedDetails() !== before);
  }
  function shownText(node) {
    const own = node.nodeType === Node.TEXT_NODE && node.parentNode.nodeName !== 'STYLE' ? node.data : '';
    return own + [...node.childNodes, ...(node.shadowRoot ? [node.shadowRoot] : [])].map(shownText).join('');
  }

  const files = () => Workspace.Workspace.WorkspaceImpl.instance().uiSourceCodes();
  const isOriginal = (file) => file.url().endsWith('order.ts') && file.contentType().isFromSourceMap();
  const file = await until('the TypeScript source', () => files().find(isOriginal));
  const manager = Breakpoints.BreakpointManager.BreakpointManager.instance();
  const breakpoint = await manager.setBreakpoint(file, 10, undefined, '', true, false, 'USER_ACTION');
  await until('a bound breakpoint', () => breakpoint.bound());
  await until('the Sources panel', () => shownText(document.body).includes('Call Stack'));

  await actAndPause('toggle-pause');
  const lines = [await line()];
  await actAndPause('step-over');
  lines.push(await line());
  await until('the variable in its Scope pane', () => /price: ?21/.test(shownText(document.body)));
  const local = frame().localScope().object();
  const { properties } = await local.getAllProperties(false, false);
  const variables = Object.fromEntries(properties.map(({ name, value }) => [name, value.value]));
  const refusal = await local.setPropertyValue('count', '100');
  const { object } = await frame().evaluate({ expression: 'count + price' });
  await act('toggle-pause');
  await until('the line in its console', () =>
    model.target().model(SDK.ConsoleModel.ConsoleModel).messages().some((message) => message.messageText.startsWith('total')),
  );
  return { lines, variables, refusal, sum: object.value };
}

async function openBrowser(profile) {
  // Every name fails to resolve. Root cannot use the sandbox.
  const flags = `--headless --no-sandbox --disable-gpu --disable-background-networking --disable-component-update
    --window-size=1400,900 --remote-debugging-port=0`.split(/\s+/);
  const own = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', `--user-data-dir=${profile}`, 'about:blank'];
  const browser = spawn('chromium', [...flags, ...own], { stdio: ['ignore', 'ignore', 'pipe'], timeout: 300_000 });
  let log = '';
  const port = await new Promise((resolve, reject) => {
    browser.on('error', reject).stderr.on('data', (chunk) => {
      log += chunk;
      const found = /listening on ws:\/\/127\.0\.0\.1:(\d+)\//.exec(log);
      if (found) resolve(Number(found[1]));
    });
  });
  return { browser, port };
}

async function check(runtime) {
  const { url, ended } = await launch(runtime, ['--inspect-brk=0', '--experimental-transform-types', 'order.ts']);
  const profile = fs.mkdtempSync(`${os.tmpdir()}/devtools-`);
  const { browser, port } = await openBrowser(profile);
  try {
    const { Page, Runtime } = await CDP({ host: '127.0.0.1', port, local: true });
    await Page.enable();
    await Page.navigate({ url: `http://127.0.0.1:${port}/devtools/js_app.html?v8only=true&ws=${url.slice('ws://'.length)}` });
    await Page.loadEventFired();
    const { result, exceptionDetails } = await Runtime.evaluate({ expression: `(${session})()`, awaitPromise: true, returnByValue: true });
    assert.strictEqual(exceptionDetails?.exception.description, undefined);
    assert.deepStrictEqual(result.value, { lines: [11, 12], variables: { size: 3, count: 2, price: 21 }, sum: 121 });
  } finally {
    browser.kill();
    await once(browser, 'close');
    fs.rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
  const { stdout, status } = await ended;
  assert.deepStrictEqual({ stdout, status }, { stdout: 'total 2100\n', status: 0 });
  console.log('DevTools broke in TypeScript, stepped over an await, and changed a variable.');
}

check(process.argv[2]);
