// winston to the console and to a file, debug with namespaces, and settings from dotenv.
const fs = require('node:fs');
const debug = require('debug');
const dotenv = require('dotenv');
const { createLogger, format, transports } = require('winston');
const { scratchFolder } = require('../support/index.cjs');

const folder = scratchFolder({ '.env': 'LEVEL=info # comment\r\nGREETING="two\\nlines"\r\n' });
console.log(dotenv.config({ path: `${folder}/.env`, quiet: true }).parsed);

debug.enable('shop:*,-shop:noise');
debug.log = (...args) => console.log(require('node:util').format(...args).replace(/^\S+Z /, ''));
debug('shop:cart')('added %o for %s', { sku: 7 }, 'Ada');
debug('shop:noise')('hidden');

const file = new transports.File({ filename: `${folder}/logs/app.log`, level: 'warn', format: format.json() });
const logger = createLogger({
  level: process.env.LEVEL,
  format: format.splat(),
  transports: [new transports.Console({ format: format.simple() }), file],
});
logger.debug('hidden');
logger.info('%d orders', 3);
logger.child({ request: 12 }).warn('slow', { ms: 900 });
logger.error('failed');
logger.end();
process.on('beforeExit', () => process.stdout.write(fs.readFileSync(`${folder}/logs/app.log`)));
