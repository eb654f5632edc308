// The same orders checked by Ajv, which compiles schemas to code, and by Joi.
const Ajv = require('ajv');
const Joi = require('joi');

const validate = new Ajv({ allErrors: true, coerceTypes: true, useDefaults: true }).compile({
  type: 'object',
  required: ['email', 'lines'],
  additionalProperties: false,
  properties: {
    email: { type: 'string', pattern: '^[\\p{L}.]+@\\S+$' },
    gift: { type: 'boolean', default: false },
    lines: { type: 'array', minItems: 1, uniqueItems: true, items: { $ref: '#/$defs/quantity' } },
  },
  $defs: { quantity: { type: 'integer', minimum: 1 } },
});
const schema = Joi.object({
  email: Joi.string().email().required(),
  gift: Joi.boolean().default(false),
  lines: Joi.array().min(1).unique().items(Joi.number().integer().min(1)).required(),
});

for (const order of [{ email: 'zoë@example.com', lines: ['2', 3] }, { email: 'nobody', lines: [0, 0], extra: 1 }, {}]) {
  const { value, error } = schema.validate(order, { abortEarly: false });
  console.log('joi', error?.details.map(({ message }) => message) ?? value);
  console.log('ajv', validate(order) ? order : validate.errors.map(({ instancePath, message }) => `${instancePath} ${message}`));
}
