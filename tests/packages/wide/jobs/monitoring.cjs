// Each agent reports to a mock. `run` turns off their telemetry and their search for a cloud's metadata.
const dgram = require('node:dgram');
const { ask, called, echo, enter, mock, once, read, serve, sink, sleep } = require('../support.cjs');

async function udpMock() {
  const socket = dgram.createSocket('udp4').bind(0, '127.0.0.1');
  await once(socket, 'listening');
  return { port: socket.address().port, message: once(socket, 'message').then(([bytes]) => `${bytes}`) };
}

/** Serves one request, through the `http` that an agent has patched by now. */
async function traffic(listener = echo) {
  const http = require('http');
  const [response] = await once(http.get(`${await serve(http.createServer(listener))}/orders`), 'response');
  await once(response.resume(), 'end');
}

async function reportToSentry(Sentry) {
  const service = await mock();
  Sentry.init({ dsn: `http://dummy@127.0.0.1:${service.port}/1`, sendClientReports: false, autoSessionTracking: false });
  await traffic();
  Sentry.captureException(new RangeError('planted'));
  await Sentry.flush(20000);
  const event = JSON.parse((await service.waitFor(/RangeError/)).body.split('\n')[2]);
  const [{ type, stacktrace }] = event.exception.values;
  const { function: name, context_line: line } = stacktrace.frames.at(-1);
  return [type, name.split('.').at(-1).replace(/ .*/, ''), line, event.breadcrumbs?.filter((crumb) => crumb.type === 'http').map(({ data }) => data.status_code)];
}

module.exports = {
  '@sentry/node': reportToSentry,
  'sentry-node-v7': reportToSentry,
  async 'dd-trace'(tracer) {
    const service = await mock();
    tracer.init({ url: service.origin, service: 'shop', flushInterval: 0, startupLogs: false });
    await tracer.trace('checkout', () => traffic());
    const { body } = await service.waitFor(/traces.*checkout/s);
    return ['checkout', 'http.request', '/orders'].map((word) => body.includes(word));
  },
  async newrelic(api) {
    const finished = once(api.agent, 'transactionFinished');
    api.startBackgroundTransaction('job', () => {
      const handle = api.getTransaction();
      api.startSegment('step', true, () => sleep(1)).then(() => handle.end());
    });
    const [{ name, trace }] = await finished;
    const names = ({ segment, children }) => [segment.name, ...children.flatMap(names)];
    return [name, names(trace.segments.root)];
  },
  async 'elastic-apm-node'(apm) {
    const service = await mock({ version: '8.0.0' });
    apm.start({ serverUrl: service.origin, serviceName: 'shop', cloudProvider: 'none', centralConfig: false, logLevel: 'off' });
    const transaction = apm.startTransaction('checkout');
    apm.startSpan('price').end();
    transaction.end();
    await apm.flush();
    const lines = (await service.waitFor(/checkout/)).body.trim().split('\n').map((line) => JSON.parse(line));
    return lines.flatMap(({ span, transaction }) => (span ?? transaction)?.name ?? []).sort();
  },
  async '@opentelemetry/sdk-node'({ NodeSDK }) {
    const api = require('@opentelemetry/api');
    const service = await mock();
    const { OTLPTraceExporter } = require('@opentelemetry/exporter-trace-otlp-http');
    const sdk = new NodeSDK({ autoDetectResources: false, traceExporter: new OTLPTraceExporter({ url: service.origin }) });
    sdk.start();
    const tracer = api.trace.getTracer('shop');
    await tracer.startActiveSpan('outer', (span) => sleep(1).then(() => (tracer.startSpan('inner').end(), span.end())));
    await sdk.shutdown();
    const [inner, outer] = JSON.parse(service.seen[0].body).resourceSpans[0].scopeSpans[0].spans;
    return [inner.name, outer.name, inner.parentSpanId === outer.spanId];
  },
  async '@bugsnag/node'(bugsnag) {
    const service = await mock();
    bugsnag.start({ apiKey: '0'.repeat(32), endpoints: { notify: service.origin, sessions: service.origin }, autoTrackSessions: false, logger: null });
    bugsnag.notify(new RangeError('planted'));
    const [{ errorClass, stacktrace }] = JSON.parse((await service.waitFor(/planted/)).body).events[0].exceptions;
    return [errorClass, stacktrace[0].code[stacktrace[0].lineNumber]];
  },
  async rollbar(Rollbar) {
    const service = await mock({ err: 0, result: {} });
    new Rollbar({ accessToken: 'dummy', endpoint: `${service.origin}/item/`, autoInstrument: false }).error(new RangeError('planted'));
    const [{ exception, frames }] = JSON.parse((await service.waitFor(/planted/)).body).data.body.trace_chain;
    return [exception, frames.at(-1).code];
  },
  async 'aws-xray-sdk-core'(xray) {
    const daemon = await udpMock();
    xray.setDaemonAddress(`127.0.0.1:${daemon.port}`);
    xray.middleware.disableCentralizedSampling();
    await xray.getNamespace().runPromise(async () => {
      xray.setSegment(new xray.Segment('shop'));
      await sleep(1);
      xray.captureFunc('price', () => {});
      xray.getSegment().close();
    });
    const { name, subsegments } = JSON.parse((await daemon.message).split('\n')[1]);
    return [name, subsegments[0].name];
  },
  async 'posthog-node'({ PostHog }) {
    const service = await mock();
    const client = new PostHog('dummy', { host: service.origin });
    client.capture({ distinctId: 'u', event: 'paid', properties: { n: 1 } });
    await client.shutdown();
    return JSON.parse(service.seen[0].body).batch.map(({ event, properties }) => [event, properties.n]);
  },
  async 'hot-shots'(StatsD) {
    const daemon = await udpMock();
    new StatsD({ host: '127.0.0.1', port: daemon.port, originDetection: false }).increment('orders', 2, { shop: 'a' });
    return daemon.message;
  },
  async 'prom-client-v14'({ collectDefaultMetrics, register, Histogram }) {
    collectDefaultMetrics();
    new Histogram({ name: 'wait', help: 'w', buckets: [1] }).observe(0.5);
    return (await register.metrics()).match(/^(# TYPE|wait).*/gm);
  },
  async 'pino-v8'(pino) {
    const transport = pino.transport({ target: require.resolve('pino-v8/file'), options: { destination: `${enter()}/log` } });
    pino({ base: null, timestamp: false, redact: ['secret'] }, transport).child({ a: 1 }).warn({ secret: 2 }, 'hi %s', 'é');
    while (!require('node:fs').existsSync('log') || !read('log')) await sleep(20);
    return read('log');
  },
  'pino-pretty': ({ prettyFactory }) => prettyFactory({ colorize: true })({ level: 30, time: 0, msg: 'hi', a: { b: 1 } }),
  async 'pino-http'(pinoHttp) {
    const log = sink();
    const [logger, written] = [pinoHttp({}, log), once(log, 'data')];
    await ask(await serve((q, r) => (logger(q, r), echo(q, r))));
    const { req, res, msg } = JSON.parse(await written);
    return [req.method, req.remoteAddress, res, msg];
  },
  bunyan({ createLogger, RingBuffer }) {
    const ring = new RingBuffer({ limit: 1 });
    createLogger({ name: 'a', src: true, streams: [{ type: 'raw', stream: ring }] }).info({ n: 1 }, 'hi %j', [1]);
    return ring.records.map(({ msg, n, src }) => [msg, n, src.file === __filename]);
  },
  async log4js(log4js) {
    const file = { type: 'file', filename: `${enter()}/log`, layout: { type: 'pattern', pattern: '%p %c %f{1} %m' } };
    log4js.configure({ appenders: { file }, categories: { default: { appenders: ['file'], level: 'info', enableCallStack: true } } });
    log4js.getLogger('shop').warn('hi', { a: [1] });
    await called(log4js.shutdown);
    return read('log');
  },
  async consola({ createConsola }) {
    const stdout = sink();
    createConsola({ stdout, level: 3, fancy: true, formatOptions: { date: false } }).withTag('t').box('hi é');
    return sleep(1).then(() => stdout.text);
  },
  'cls-hooked'({ createNamespace }) {
    const space = createNamespace('n');
    return Promise.all([1, 2].map((id) => space.runPromise(async () => (space.set('id', id), await sleep(3 - id), space.get('id')))));
  },
  'why-is-node-running'({ default: why }) {
    const lines = [];
    setInterval(() => {}, 1e6);
    why({ error: (...words) => lines.push(words.join(' ')) });
    return [lines.includes('# Timeout'), lines.some((line) => line.includes('setInterval(() => {}, 1e6)'))];
  },
  async wtfnode(wtf) {
    const lines = [];
    wtf.setLogger('info', (...words) => lines.push(require('node:util').format(...words)));
    await serve(echo);
    setInterval(function poll() {}, 1e6);
    wtf.dump();
    return lines.filter((line) => /Servers|Intervals|HTTP|poll/.test(line)).map((line) => line.replace(/:\d+| @.*/g, ''));
  },
  'require-in-the-middle'({ Hook }) {
    const seen = [];
    new Hook(['dns', 'dataloader'], (exports, name, folder) => (seen.push([name, Boolean(folder)]), exports));
    require('node:dns');
    require('dataloader');
    return seen;
  },
  'source-map-support'({ install }) {
    install();
    const map = btoa(JSON.stringify({ version: 3, sources: ['first.ts'], names: [], mappings: 'AASI' }));
    const folder = enter({ 'a.js': `exports.make = function make() { return new Error('x').stack };\n//# source${'MappingURL'}=data:application/json;base64,${map}` });
    return require(`${folder}/a.js`).make().split('\n')[1].replace(folder, '');
  },
  async depd(depd) {
    const warned = once(process, 'deprecation');
    depd('shop').function(function old() {})();
    const [{ message, namespace, stack }] = await warned;
    return [message, namespace, stack.split('\n')[1].includes(__filename)];
  },
  'stack-utils'(StackUtils) {
    const utils = new StackUtils({ cwd: __dirname });
    const inner = () => [utils.at().file, utils.at().function, utils.parseLine(new Error().stack.split('\n')[1]).file];
    return inner();
  },
  'zone.js/node': () => new Promise((resolve) => Zone.current.fork({ name: 'inner' }).run(() => {
    setTimeout(() => require('node:fs').stat('.', () => Promise.resolve().then(() => resolve(Zone.current.name))));
  })),
};
