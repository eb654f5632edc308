const http = require('node:http');
const { ask, echo, enter, once, portOf, serve, text } = require('../support.cjs');

const withMiddleware = (...handlers) => serve(require('express')().use(...handlers));
const upload = async (origin) => {
  const body = new FormData();
  body.set('title', 'café');
  body.set('file', new Blob(['x'.repeat(70000)]), 'a.txt');
  return (await fetch(origin, { method: 'POST', body })).json();
};

module.exports = {
  async express(express) {
    const app = express().use(express.json()).post('/:id', (q, r) => r.status(201).json([q.params, q.query, q.body]));
    const origin = await serve(app);
    return [await ask(`${origin}/7?a[b]=1`, { n: 1 }), (await ask(origin))[0]];
  },
  async 'fastify-v4'(fastify) {
    const app = fastify().post('/', { schema: { body: { type: 'object', required: ['n'] } } }, async (q) => q.body);
    const origin = await app.listen({ host: '127.0.0.1', port: 0 });
    return [await ask(origin, { n: 1 }), await ask(origin, {}), await app.close()];
  },
  'koa-v2': async (Koa) => ask(await serve(new Koa().use((c) => (c.body = { path: c.path, type: c.accepts('json') })).callback())),
  'hono-v4': async ({ Hono }) => (await new Hono().get('/:id', (c) => c.json(c.req.param())).request('/caf%C3%A9')).json(),
  async '@hapi/hapi'(hapi) {
    const server = hapi.server({ host: '127.0.0.1' });
    server.route({ method: 'POST', path: '/{id}', handler: (q) => [q.params.id, q.payload] });
    await server.start();
    const injected = await server.inject({ method: 'POST', url: '/2', payload: { b: 2 } });
    return [await ask(`${server.info.uri}/1`, { a: 1 }), injected.result, await server.stop()];
  },
  async restify(restify) {
    const server = restify.createServer().use(restify.plugins.bodyParser());
    server.post('/:id', async (q, r) => void r.send([q.params.id, q.body]));
    return ask(`${await serve(server.server)}/1`, { a: 1 });
  },
  polka: async (polka) => ask(`${await serve(polka().get('/:id', (q, r) => r.end(q.params.id)).handler)}/9`),
  async h3(h3) {
    const app = h3.createApp();
    app.use(h3.defineEventHandler((event) => h3.readBody(event)));
    return ask(await serve(h3.toNodeListener(app)), { a: 1 });
  },
  connect: async (connect) => ask(`${await serve(connect().use('/a', echo))}/a/b`),
  async '@trpc/server'({ initTRPC }) {
    const t = initTRPC.create();
    const router = t.router({ double: t.procedure.input(Number).query(({ input }) => input * 2) });
    return ask(`${await serve(require('@trpc/server/adapters/standalone').createHTTPServer({ router }))}/double?input=4`);
  },
  async '@trpc/client'({ createTRPCClient, httpLink }) {
    const url = await serve((q, r) => r.end(JSON.stringify({ result: { data: q.url } })));
    return createTRPCClient({ links: [httpLink({ url })] }).user.get.query({ id: 1 });
  },
  async 'graphql-yoga'({ createYoga, createSchema }) {
    const schema = createSchema({ typeDefs: 'type Query { hi(to: String): String }', resolvers: { Query: { hi: (_, { to }) => to } } });
    return ask(`${await serve(createYoga({ schema }))}/graphql`, { query: '{ hi(to: "Ada") }' });
  },
  graphql: ({ graphql, buildSchema }) => graphql({ schema: buildSchema('type Query { n: Int }'), source: '{ n m: n }', rootValue: { n: 3 } }),
  async '@feathersjs/feathers'({ feathers }) {
    const notes = feathers().use('notes', { create: async (data) => data }).service('notes');
    notes.hooks({ before: { create: [(c) => void (c.data.id = 1)] } });
    return Promise.all([once(notes, 'created').then(([note]) => note), notes.create({ text: 'a' })]);
  },
  async 'body-parser'(parser) {
    const origin = await withMiddleware(parser.json({ limit: 50 }), (q, r) => r.json(q.body), (e, _, r, __) => r.status(e.status).end());
    const init = { method: 'POST', headers: { 'content-type': 'application/json', 'content-encoding': 'gzip' } };
    const zipped = await fetch(origin, { ...init, body: require('node:zlib').gzipSync('{"a":1}') });
    return [await zipped.json(), await ask(origin, { a: 'x'.repeat(99) })];
  },
  'serve-static': async (files) => ask(`${await withMiddleware(files(enter({ 'a.txt': '0123456789' })))}/a.txt`, null, { range: 'bytes=2-4' }),
  async 'http-proxy'({ createProxyServer }) {
    const proxy = createProxyServer({ target: await serve(echo), xfwd: true });
    return ask(`${await serve((q, r) => proxy.web(q, r))}/a?b`, { c: 1 });
  },
  async 'http-proxy-middleware'({ createProxyMiddleware }) {
    return ask(`${await withMiddleware(createProxyMiddleware({ target: await serve(echo), pathRewrite: { '^/api': '/v1' } }))}/api/a`, { b: 1 });
  },
  async 'express-rate-limit'({ rateLimit }) {
    const origin = await withMiddleware(rateLimit({ limit: 1 }), (_, r) => r.end('ok'));
    return [await ask(origin), await ask(origin)];
  },
  morgan: (morgan) => new Promise(async (write) => ask(await withMiddleware(morgan(':method :url :status :res[content-length] :remote-addr', { stream: { write } }), (_, r) => r.send('ok')))),
  async passport(passport) {
    passport.use(new (require('passport-local'))((name, word, done) => done(null, word === 'open' && { name })));
    const origin = await withMiddleware(passport.authenticate('local', { session: false }), (q, r) => r.json(q.user));
    return [await ask(`${origin}?username=a&password=open`), await ask(`${origin}?username=a&password=no`)];
  },
  formidable: async ({ formidable }) => upload(await serve(async (q, r) => {
    const [fields, { file }] = await formidable({ uploadDir: enter(), hashAlgorithm: 'md5' }).parse(q);
    r.end(JSON.stringify([fields, file[0].size, file[0].hash]));
  })),
  busboy: async (busboy) => upload(await serve((q, r) => {
    const parts = [];
    q.pipe(busboy({ headers: q.headers }))
      .on('field', (name, value) => parts.push([name, value]))
      .on('file', (_, file) => parts.push(text(file).then((all) => all.length)))
      .on('close', async () => r.end(JSON.stringify(await Promise.all(parts))));
  })),
  async sockjs(sockjs) {
    const server = http.createServer();
    sockjs.createServer({ log() {} }).on('connection', (c) => c.on('data', (m) => c.write(`got ${m}`))).installHandlers(server, { prefix: '/s' });
    const socket = new WebSocket(`ws://127.0.0.1:${await portOf(server)}/s/websocket`);
    socket.onopen = () => socket.send('é');
    return (await once(socket, 'message'))[0].data;
  },
  async 'faye-websocket'(Faye) {
    const server = http.createServer().on('upgrade', (q, socket, head) => {
      const peer = new Faye(q, socket, head);
      peer.pipe(peer);
    });
    const client = new Faye.Client(`ws://127.0.0.1:${await portOf(server)}/`);
    client.send('é');
    return (await once(client, 'message'))[0].data;
  },
  async 'ws-v7'(WebSocket) {
    const server = http.createServer();
    new WebSocket.Server({ server, perMessageDeflate: true }).on('connection', (peer) => peer.on('message', (m) => peer.send(m + m)));
    const client = new WebSocket(`ws://127.0.0.1:${await portOf(server)}`).on('open', () => client.send('é'.repeat(5000)));
    return [(await once(client, 'message'))[0].length, client.extensions];
  },
  'http-server': async ({ createServer }) => ask(await serve(createServer({ root: enter({ 'index.html': '<p>hi' }) }).server)),
  async 'light-my-request'(inject) {
    const { statusCode, payload, headers } = await inject(echo, { method: 'POST', url: '/a', payload: { b: 1 } });
    return [statusCode, payload, Object.keys(headers)];
  },
  'serverless-http': (wrap) => wrap(require('express')().use((q, r) => r.cookie('a', 'b').json(q.query)))({ httpMethod: 'GET', path: '/', queryStringParameters: { n: '1' }, headers: {}, requestContext: { identity: {} } }, {}),
  'node-mocks-http'({ createMocks }) {
    const { req, res } = createMocks({ url: '/a?b=1' });
    res.status(201).json(req.query);
    return [res.statusCode, res._getJSONData(), res.getHeaders()];
  },
  'supertest-v6': async (request) => (await request(echo).post('/a').send({ b: 1 }).expect(200)).body,
  async '@modelcontextprotocol/sdk/client/index.js'({ Client }) {
    enter({ 'server.cjs': `const server = new (require('@modelcontextprotocol/sdk/server/mcp.js').McpServer)({ name: 's', version: '1' });
      server.registerTool('hi', {}, () => ({ content: [{ type: 'text', text: 'hello' }] }));
      server.connect(new (require('@modelcontextprotocol/sdk/server/stdio.js').StdioServerTransport)());` });
    const { StdioClientTransport } = require('@modelcontextprotocol/sdk/client/stdio.js');
    const client = new Client({ name: 'c', version: '1' });
    await client.connect(new StdioClientTransport({ command: process.execPath, args: ['server.cjs'] }));
    return [await client.callTool({ name: 'hi' }), await client.close()];
  },
};
