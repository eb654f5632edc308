// Groups, sorts, clones, merges and compares orders.
const _ = require('lodash');
const digest = (text) => require('node:crypto').createHash('sha1').update(text).digest('hex').slice(0, 16);
let seed = 12345;
function random(below) {
  seed = (seed * 48271) % 2147483647;
  return seed % below;
}
const orders = _.times(3000, (id) => ({
  id,
  customer: { name: `customer number ${random(300)}`, region: ['north', 'south', 'east', 'west'][random(4)] },
  lines: _.times(1 + random(4), () => ({
    sku: `sku-${random(500)}`,
    count: 1 + random(5),
    cents: random(9000),
  })),
}));
let sum = '';
for (let round = 0; round < 4; round++) {
  const copy = _.cloneDeep(orders);
  const report = _(copy)
    .filter((order) => order.id % 7 !== round)
    .groupBy('customer.region')
    .mapValues((group) =>
      _(group)
        .flatMap('lines')
        .groupBy('sku')
        .map((lines, sku) => ({ sku, cents: _.sumBy(lines, (line) => line.count * line.cents) }))
        .orderBy(['cents', 'sku'], ['desc', 'asc'])
        .take(20)
        .value(),
    )
    .value();
  const names = _(copy)
    .map((order) => _.camelCase(_.get(order, 'customer.name')))
    .uniq()
    .sortBy()
    .value();
  const merged = copy
    .slice(0, 800)
    .map((order) => _.merge({ customer: { vip: false } }, _.omit(order, 'id')));
  sum = digest(sum + JSON.stringify([report, names, merged, _.isEqual(copy, orders)]));
}
console.log('lodash-report', sum);
