// Prettier formats a real file of Express, and some TypeScript, CSS and Markdown.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import * as prettier from 'prettier';

const source = fs.readFileSync(new URL('lib/request.js', import.meta.resolve('express')), 'utf8');
const formatted = await prettier.format(source, { filepath: 'request.js' });
console.log(formatted.split('\n').length, createHash('sha256').update(formatted).digest('hex'));

for (const [filepath, text] of [
  ['a.ts', 'export const pick=<T,K extends keyof T>(from:T,...keys:K[]):Pick<T,K>=>Object.fromEntries(keys.map(key=>[key,from[key]])) as any'],
  ['a.css', 'a:hover,b>c{color:#FFF;margin:0 0 0 .5em}'],
  ['a.md', 'Title\n===\n* one\n* __two__\n\n|a|café|\n|-|-|\n|1|2|'],
]) console.log(await prettier.format(text, { filepath }));
