// Fastify answering one JSON route, with a schema. Needs `npm install` in ../../tests/packages. Prints its port.
const fastify = require('node:module').createRequire(
  `${process.env.APPS ?? `${__dirname}/../../tests/packages`}/`,
)('fastify');
const object = (properties) => ({ type: 'object', properties });
const schema = {
  params: object({ id: { type: 'integer' } }),
  response: { 200: object({ id: { type: 'integer' }, active: { type: 'boolean' } }) },
};
const app = fastify().get('/users/:id', { schema }, async ({ params }) => ({ id: params.id, active: true }));
app.listen({ port: 0, host: '127.0.0.1' }).then(() => console.log(`${app.server.address().port}`));
