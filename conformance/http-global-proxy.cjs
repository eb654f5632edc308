// `http.setGlobalProxyFromEnv` sends the global agent's requests through a proxy, until it is undone.
const { once } = require('node:events');
const http = require('node:http');

async function serve(name) {
  const server = http.createServer((request, response) => response.setHeader('connection', 'close').end(`${name} ${request.url.replace(/:\d+/, '')}`));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

(async () => {
  const [origin, proxy] = [await serve('origin'), await serve('proxy')];
  const get = async () => console.log(`${await (await once(http.get(`${origin}/page`), 'response'))[0].toArray()}`);
  for (const env of [{ http_proxy: proxy }, { HTTP_PROXY: proxy, NO_PROXY: '127.0.0.1' }, {}]) {
    const restore = http.setGlobalProxyFromEnv(env);
    await get();
    restore();
    await get();
  }
  for (const env of ['text', { http_proxy: 'not a url' }]) {
    try {
      http.setGlobalProxyFromEnv(env);
    } catch (error) {
      console.log(error.code);
    }
  }
})();
