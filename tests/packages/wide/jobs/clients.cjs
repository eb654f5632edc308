const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const zlib = require('node:zlib');
const { called, certificate, echo, enter, mock, once, portOf, serve, text } = require('../support.cjs');

const post = { method: 'POST', body: 'é' };
const zipped = async () => (await mock(zlib.gzipSync('{"a":"é"}'), { 'content-encoding': 'gzip' })).origin;
const get = async (client, url, options = {}) => text((await once(client.get(url, options), 'response'))[0]);

async function secureEcho() {
  const identity = certificate();
  return { ca: identity.cert, url: `https://127.0.0.1:${await portOf(https.createServer(identity, echo))}/a` };
}

const tunnelPort = () => portOf(http.createServer().on('connect', (request, client) => {
  const upstream = net.connect(request.url.split(':')[1], '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
  client.pipe(upstream).pipe(client);
}));

async function throughUndici({ request, Pool, fetch }) {
  const origin = await serve(echo);
  const pooled = await new Pool(origin).request({ path: '/p', method: 'GET' });
  return [await (await request(origin, post)).body.json(), await pooled.body.json(), await (await fetch(await zipped())).json()];
}

module.exports = {
  'axios-v0': async (axios) => [(await axios.post(await serve(echo), { a: 1 })).data, (await axios(await zipped())).data],
  'got-v11': async (got) => [await got.post(await serve(echo), { json: { a: 1 } }).json(), await got(await zipped()).json()],
  'node-fetch-v2': async (fetch) => [await (await fetch(await serve(echo), post)).json(), await (await fetch(await zipped())).json()],
  'undici-v6': throughUndici,
  'undici-v7': throughUndici,
  async request(request) {
    const [url, packed] = [await serve(echo), await zipped()];
    return [(await called((done) => request.post({ url, form: { a: 'é' } }, done))).body, (await called((done) => request({ url: packed, gzip: true }, done))).body];
  },
  needle: async (needle) => [(await needle('post', await serve(echo), { a: 1 })).body, (await needle('get', await zipped(), { compressed: true })).body],
  ky: async ({ default: ky }) => ky.post(await serve(echo), { json: { a: 1 }, searchParams: { b: 2 } }).json(),
  ofetch: async ({ ofetch }) => ofetch(await serve(echo), { method: 'PUT', body: { a: 1 }, query: { b: 2 } }),
  gaxios: async ({ request }) => (await request({ url: await serve(echo), method: 'POST', data: { a: 1 } })).data,
  async 'make-fetch-happen'(fetch) {
    const { origin, seen } = await mock({ a: 1 }, { 'cache-control': 'max-age=300' });
    const cached = fetch.defaults({ cachePath: enter() });
    return [await (await cached(origin)).json(), await (await cached(origin)).json(), seen.length];
  },
  'follow-redirects': async (client) => get(client.http, await serve((q, r) => (q.url === '/' ? r.writeHead(302, { location: '/b' }).end() : echo(q, r)))),
  async agentkeepalive(Agent) {
    const [agent, origin] = [new Agent({ maxSockets: 1 }), await serve(echo)];
    return [await Promise.all([get(http, origin, { agent }), get(http, origin, { agent })]), agent.getCurrentStatus().createSocketCount];
  },
  async 'https-proxy-agent'({ HttpsProxyAgent }) {
    const { url, ca } = await secureEcho();
    return get(https, url, { ca, agent: new HttpsProxyAgent(`http://127.0.0.1:${await tunnelPort()}`) });
  },
  async 'socks-proxy-agent'({ SocksProxyAgent }) {
    const port = await portOf(net.createServer((client) => client.once('data', (hello) => {
      client.write(Buffer.from([0, 90, 0, 0, 0, 0, 0, 0]));
      client.pipe(net.connect(hello.readUInt16BE(2), '127.0.0.1')).pipe(client);
    })));
    return get(http, await serve(echo), { agent: new SocksProxyAgent(`socks4://127.0.0.1:${port}`) });
  },
  async 'proxy-agent'({ ProxyAgent }) {
    const { url, ca } = await secureEcho();
    const script = await mock(`function FindProxyForURL() { return 'PROXY 127.0.0.1:${await tunnelPort()}'; }`);
    return get(https, url, { ca, agent: new ProxyAgent({ getProxyForUrl: () => `pac+${script.origin}` }) });
  },
  async tunnel({ httpsOverHttp }) {
    const { url, ca } = await secureEcho();
    return get(https, url, { agent: httpsOverHttp({ ca, proxy: { host: '127.0.0.1', port: await tunnelPort() } }) });
  },
  async 'tough-cookie'({ CookieJar }) {
    const jar = new CookieJar();
    await jar.setCookie('a=1; Domain=example.com; Path=/x; Expires=Wed, 01 Jan 2098 00:00:00 GMT', 'https://www.example.com/x');
    return [await jar.getCookieString('https://api.example.com/x/y'), await jar.getCookieString('https://example.com/')];
  },
  async eventsource({ EventSource }) {
    const { origin } = await mock('id: 4\ndata: é\n\n', { 'content-type': 'text/event-stream' });
    const [{ data, lastEventId }] = await once(new EventSource(origin), 'message');
    return [data, lastEventId];
  },
  async msw({ http: on, HttpResponse }) {
    const origin = await serve(echo);
    require('msw/node').setupServer(on.get(`${origin}/user`, () => HttpResponse.json({ name: 'Ada' }))).listen({ onUnhandledRequest: 'bypass' });
    return [await (await fetch(`${origin}/user`)).json(), await get(http, `${origin}/user`), await get(http, `${origin}/real`)];
  },
  async 'nock-v13'(nock) {
    const origin = await serve(echo);
    const scope = nock(origin).get('/a').query({ b: 1 }).reply(200, { mocked: true });
    return [await get(http, `${origin}/a?b=1`), scope.isDone()];
  },
  async 'http2-wrapper'({ auto }) {
    const identity = certificate();
    const port = await portOf(require('node:http2').createSecureServer(identity, echo));
    const [response] = await once((await auto(`https://127.0.0.1:${port}/a`, { ca: identity.cert, servername: '' })).end(), 'response');
    return [response.httpVersion, await text(response)];
  },
  async ssh2({ Server, Client, utils }) {
    const hostKey = require('node:crypto').generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'sec1', format: 'pem' });
    const server = new Server({ hostKeys: [hostKey] }, (peer) => peer.on('authentication', (c) => c.accept()).on('session', (accept) => accept().on('exec', (start, _, { command }) => start().end(`ran ${command}`))));
    const client = new Client().connect({ host: '127.0.0.1', port: await portOf(server), username: 'a' });
    await once(client, 'ready');
    return [await text(await called((done) => client.exec('ls', done))), utils.parseKey(hostKey).type];
  },
  async 'smtp-server'({ SMTPServer }) {
    const { promise, resolve } = Promise.withResolvers();
    const onData = (stream, session, done) => text(stream).then((mail) => (done(), resolve([session.secure, mail])));
    const identity = certificate();
    const port = await portOf(new SMTPServer({ ...identity, authOptional: true, disableReverseLookup: true, onData }).server);
    await require('nodemailer-v6').createTransport({ host: '127.0.0.1', port, tls: { ca: identity.cert } }).sendMail({ envelope: { from: 'a@example.com', to: 'b@example.com' }, raw: 'Subject: hi\r\n\r\nbody' });
    return promise;
  },
  async 'nodemailer-v6'({ createTransport }) {
    const mail = { from: 'Zoë <a@example.com>', to: 'b@example.com', subject: 'é', text: 'crème', messageId: '<1@a>', date: new Date(0) };
    return text((await createTransport({ streamTransport: true }).sendMail(mail)).message);
  },
  async mailparser({ simpleParser }) {
    const mail = await simpleParser('From: =?iso-8859-1?Q?Zo=EB?= <a@example.com>\r\nContent-Type: text/html; charset=utf-8\r\nContent-Transfer-Encoding: base64\r\n\r\nPGI+Y2Fmw6k8L2I+');
    return [mail.from.value, mail.text];
  },
  async 'graphql-request'({ request }) {
    const { origin, seen } = await mock({ data: { n: 1 } });
    return [await request(origin, 'query Q($a: Int) { n(a: $a) }', { a: 1 }), seen[0].body];
  },
};
