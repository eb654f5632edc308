// A small site generator: Markdown by marked, a table of contents by cheerio, templates by Handlebars and EJS, CSS by PostCSS.
import { load } from 'cheerio';
import ejs from 'ejs';
import Handlebars from 'handlebars';
import { marked } from 'marked';
import postcss from 'postcss';

const $ = load(marked.parse('# Guide\n\n## Café & tea\n\n*Hot* [drinks](/d) `<b>`\n\n## Prices\n\n| a | b |\n|---|--:|\n| 1 | 2 |\n'));
const sections = $('h2').map((i, heading) => ({ id: `s${i}`, title: $(heading).attr('id', `s${i}`).text() })).get();
Handlebars.registerHelper('upper', (text) => text.toUpperCase());
const contents = Handlebars.compile('{{#each sections}}<a href="#{{id}}">{{upper title}}</a>{{/each}}')({ sections });
console.log(ejs.render('<title><%= title %></title>\n<%- contents %>\n<%- body %>', { title: '<Guide>', contents, body: $('body').html() }));

const toRem = { postcssPlugin: 'rem', Declaration(rule) { rule.value = rule.value.replace(/(\d+)px/g, (_, px) => `${px / 16}rem`); } };
const { css, map } = await postcss([toRem]).process('h2 { margin: 8px 32px }', { from: 'a.css', to: 'b.css', map: { inline: false } });
console.log(css, map.toJSON().mappings);
