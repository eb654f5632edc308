// Fetches a page and saves it. With MENDED=1 it survives every fault, and otherwise none.
const { writeFile } = require('node:fs/promises');
const http = require('node:http');
const t = require('../packages/lib/common.cjs');

async function download(port) {
  const response = await new Promise((resolve, reject) => {
    const request = http.get({ host: '127.0.0.1', port, agent: false, timeout: 5000 }, resolve);
    request.on('error', reject).on('timeout', () => request.destroy(new Error('no answer')));
  });
  await writeFile(`${t.folder()}/page`, Buffer.concat(await response.toArray()));
}

const server = http.createServer((_request, response) => response.end('page'));
server.listen(0, '127.0.0.1', async () => {
  for (let retries = t.mended ? 2 : 0; ; retries--) {
    await download(server.address().port).then(t.pass, (error) => retries > 0 || t.fail(error));
  }
});
