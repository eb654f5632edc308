// An import job: YAML settings, an XML feed, and a CSV file in Windows-1252 streamed through iconv-lite.
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { parse } from 'csv-parse';
import { stringify } from 'csv-stringify';
import { XMLParser } from 'fast-xml-parser';
import iconv from 'iconv-lite';
import * as jsYaml from 'js-yaml';
import YAML from 'yaml';

const settings = '# import settings\nbase: &base\n  delimiter: ";"\ncsv: *base\nnote: >\n  folded\n  text\n';
const document = YAML.parseDocument(settings);
document.setIn(['base', 'trim'], true);
console.log(`${document}`, jsYaml.load(settings), jsYaml.dump({ list: [1, 'two', null] }));
console.log(YAML.parseDocument('a: [1, 2').errors[0].message);

const feed = new XMLParser({ ignoreAttributes: false }).parse('<rates day="1"><rate of="€">1.1</rate><rate of="£">1.3</rate></rates>');
const rates = Object.fromEntries(feed.rates.rate.map((rate) => [rate['@_of'], rate['#text']]));

const bytes = iconv.encode('name;price;unit\r\n"Crème; brûlée";4;€\r\nTea ;2;£\r\n', 'windows-1252');
await pipeline(
  Readable.from(Array.from(bytes, (byte) => Buffer.of(byte))),
  iconv.decodeStream('windows-1252'),
  parse({ ...document.toJS().csv, columns: true }),
  async function* (rows) {
    for await (const { name, price, unit } of rows) yield { name, dollars: (price * rates[unit]).toFixed(2) };
  },
  stringify({ header: true }),
  process.stdout,
);
