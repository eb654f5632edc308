// Express answering one JSON route. Needs `npm install` in ../../tests/packages. Prints its port.
const express = require('node:module').createRequire(
  `${process.env.APPS ?? `${__dirname}/../../tests/packages`}/`,
)('express');
const server = express()
  .get('/users/:id', (request, response) => response.json({ id: request.params.id, active: true }))
  .listen(0, '127.0.0.1', () => console.log(`${server.address().port}`));
