// Ajv compiles a schema, and checks orders against it.
const load = require('node:module').createRequire(`${__dirname}/../../tests/packages/`);
const Ajv = load('ajv');
const line = {
  type: 'object',
  required: ['sku', 'count'],
  additionalProperties: false,
  properties: { sku: { type: 'string', pattern: '^[A-Z]{2}-\\d+$' }, count: { type: 'integer', minimum: 1 } },
};
const validate = new Ajv({ allErrors: true }).compile({
  type: 'object',
  required: ['customer', 'lines'],
  properties: {
    customer: { type: 'string', minLength: 3 },
    state: { enum: ['open', 'paid'] },
    lines: { type: 'array', items: line },
  },
});
let valid = 0;
for (let id = 0; id < 30_000; id++) {
  const lines = [1, 2, 3].map((n) => ({ sku: `AB-${id + n}`, count: (id + n) % 10 }));
  if (validate({ customer: `customer ${id}`, state: 'paid', lines })) valid++;
}
console.log(`${valid}`);
