// The usual middleware of an Express site (helmet, cors, compression, cookie-parser, multer), called with superagent.
const http = require('node:http');
const express = require('express');
const multer = require('multer');
const superagent = require('superagent');
const { originOf, scratchFolder } = require('../support/index.cjs');

const folder = scratchFolder({ 'report.txt': 'line\n'.repeat(2000) });
const app = express()
  .use(require('helmet')(), require('cors')({ origin: 'https://app.test' }), require('compression')())
  .use(require('cookie-parser')('secret'), express.static(folder))
  .post('/login', (_req, res) => res.cookie('user', 'ada', { signed: true }).redirect(303, '/me'))
  .get('/me', (req, res) => res.json(req.signedCookies))
  .post('/upload', multer({ dest: `${folder}/uploads`, limits: { fileSize: 20_000 } }).single('file'), (req, res) => {
    res.json({ ...req.body, name: req.file.originalname, size: req.file.size });
  })
  .use((error, _req, res, _next) => res.status(413).json({ code: error.code }));

async function main() {
  const server = http.createServer(app);
  const origin = await originOf(server);
  const agent = superagent.agent().ok(() => true);
  console.log((await agent.post(`${origin}/login`)).body);
  const { headers, text } = await agent.get(`${origin}/report.txt`);
  console.log(text.length, headers['content-encoding'], headers['x-frame-options'], headers['access-control-allow-origin']);
  console.log((await agent.get(`${origin}/report.txt`).set('Range', 'bytes=0-3')).text);
  console.log((await agent.post(`${origin}/upload`).field('note', 'naïve').attach('file', `${folder}/report.txt`)).body);
  console.log((await agent.post(`${origin}/upload`).attach('file', Buffer.alloc(30_000), 'big.bin')).body);
  server.close();
}
main();
