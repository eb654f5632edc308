// Handlebars compiles a page, and fills it many times.
const load = require('node:module').createRequire(`${__dirname}/../../tests/packages/`);
const Handlebars = load('handlebars');
Handlebars.registerHelper('money', (cents) => (cents / 100).toFixed(2));
const page = Handlebars.compile(
  '<h1>{{title}}</h1>{{#each items}}<li{{#if sale}} class="sale"{{/if}}>{{@index}} {{name}} {{money price}}</li>{{/each}}',
);
const items = Array.from({ length: 100 }, (_, i) => ({
  name: `<item ${i}>`,
  price: i * 199,
  sale: i % 3 === 0,
}));
let length = 0;
for (let round = 0; round < 300; round++) length += page({ title: `Page ${round}`, items }).length;
console.log(`${length}`);
