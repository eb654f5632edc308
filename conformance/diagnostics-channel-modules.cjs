// The tracing channels of require and import().
const { tracingChannel } = require('node:diagnostics_channel');

const logger = (event) => ({ id, url, result, error }) => console.log(event, id ?? url, typeof result, error?.code);
const handlers = Object.fromEntries(['start', 'end', 'asyncEnd', 'error'].map((event) => [event, logger(event)]));

tracingChannel('module.require').subscribe(handlers);
require('node:path');
tracingChannel('module.require').unsubscribe(handlers);

tracingChannel('module.import').subscribe(handlers);
import('node:os').then(() => import('./missing.mjs')).catch(() => console.log('caught'));
