// `util.parseArgs`

import { codedError, invalidArgType, invalidArgValue } from '../internal/errors.js';
import { validateArray, validateBoolean, validateObject, validateString } from '../internal/validators.js';

const NEGATION = 'no-';

/** Ignores what a polluted prototype would add. */
const own = (object, key) => (Object.hasOwn(object, key) ? object[key] : undefined);
const usageError = (kind, message) => codedError(TypeError, `ERR_PARSE_ARGS_${kind}`, message);

function readOption(name, config) {
  const path = `options.${name}`;
  validateObject(config, path);
  const [type, short, multiple, fallback] = ['type', 'short', 'multiple', 'default'].map((key) =>
    own(config, key),
  );
  if (type !== 'string' && type !== 'boolean')
    throw invalidArgType(`${path}.type`, "('string|boolean')", type);
  if (Object.hasOwn(config, 'short')) {
    validateString(short, `${path}.short`);
    if (short.length !== 1) throw invalidArgValue(`${path}.short`, short, 'must be a single character');
  }
  if (Object.hasOwn(config, 'multiple')) validateBoolean(multiple, `${path}.multiple`);
  const validate = type === 'string' ? validateString : validateBoolean;
  if (fallback !== undefined && multiple) {
    validateArray(fallback, `${path}.default`);
    for (const [index, item] of fallback.entries()) validate(item, `${path}.default[${index}]`);
  } else if (fallback !== undefined) {
    validate(fallback, `${path}.default`);
  }
  return { name, takesValue: type === 'string', short, multiple, fallback };
}

function tokenize(args, options) {
  const tokens = [];
  let index = 0;
  const addOption = (name, rawName, inline) => {
    const token = {
      kind: 'option',
      name,
      rawName,
      index,
      value: inline,
      inlineValue: inline === undefined ? undefined : true,
    };
    if (inline === undefined && options.get(name)?.takesValue && index + 1 < args.length) {
      Object.assign(token, { value: args[++index], inlineValue: false });
    }
    tokens.push(token);
  };
  const addShortGroup = (arg) => {
    for (let at = 1; at < arg.length; at++) {
      const option = options.values().find(({ short }) => short === arg[at]) ?? options.get(arg[at]);
      const inline = option?.takesValue && at + 1 < arg.length ? arg.slice(at + 1) : undefined;
      addOption(option?.name ?? arg[at], `-${arg[at]}`, inline);
      if (inline !== undefined) return;
    }
  };
  for (let isTerminated = false; index < args.length; index++) {
    const arg = args[index];
    if (isTerminated || arg.length < 2 || arg[0] !== '-') {
      tokens.push({ kind: 'positional', index, value: arg });
    } else if (arg === '--') {
      isTerminated = true;
      tokens.push({ kind: 'option-terminator', index });
    } else if (arg[1] !== '-') {
      addShortGroup(arg);
    } else {
      const equals = arg.indexOf('=', 3);
      const rawName = equals === -1 ? arg : arg.slice(0, equals);
      addOption(rawName.slice(2), rawName, equals === -1 ? undefined : arg.slice(equals + 1));
    }
  }
  return tokens;
}

function checkUsage({ rawName, value, inlineValue }, option, allowPositionals) {
  if (option === undefined) {
    const hint = `. To specify a positional argument starting with a '-', place it at the end of the command after '--', as in '-- ${JSON.stringify(rawName)}`;
    throw usageError('UNKNOWN_OPTION', `Unknown option '${rawName}'${allowPositionals ? hint : ''}`);
  }
  const names = `${option.short ? `-${option.short}, ` : ''}--${option.name}`;
  const refuse = (message) => usageError('INVALID_OPTION_VALUE', message);
  if (option.takesValue && typeof value !== 'string')
    throw refuse(`Option '${names} <value>' argument missing`);
  if (!option.takesValue && value !== undefined) throw refuse(`Option '${names}' does not take an argument`);
  if (inlineValue !== false || !/^-./s.test(value)) return;
  const example = `'--${option.name}=-XYZ'${rawName.startsWith('--') ? '' : ` or '${rawName}-XYZ'`}`;
  throw refuse(
    `Option '${rawName}' argument is ambiguous.\nDid you forget to specify the option argument for '${rawName}'?\nTo specify an option argument starting with a dash use ${example}.`,
  );
}

function scriptArguments() {
  const hasNoScript = process.execArgv.some((flag) => /^(-e|-p|-pe|--eval|--print)(=|$)/.test(flag));
  return process.argv.slice(hasNoScript ? 1 : 2);
}

function readConfig(config) {
  const flag = (name, fallback) => {
    const value = own(config, name) ?? fallback;
    validateBoolean(value, name);
    return value;
  };
  const args = own(config, 'args') ?? scriptArguments();
  validateArray(args, 'args');
  const strict = flag('strict', true);
  const flags = {
    allowPositionals: flag('allowPositionals', !strict),
    withTokens: flag('tokens', false),
    allowNegative: flag('allowNegative', false),
  };
  const given = own(config, 'options') ?? {};
  validateObject(given, 'options');
  const options = new Map(Object.entries(given).map(([name, option]) => [name, readOption(name, option)]));
  return { args, strict, options, ...flags };
}

export function parseArgs(config = {}) {
  const { args, strict, options, allowPositionals, allowNegative, withTokens } = readConfig(config);
  const tokens = tokenize(args, options);
  const values = Object.create(null);
  const positionals = [];
  for (const token of tokens) {
    if (token.kind === 'positional') {
      if (!allowPositionals) {
        throw usageError(
          'UNEXPECTED_POSITIONAL',
          `Unexpected argument '${token.value}'. This command does not take positional arguments`,
        );
      }
      positionals.push(token.value);
    }
    if (token.kind !== 'option') continue;
    const negated =
      allowNegative && token.name.startsWith(NEGATION) ? token.name.slice(NEGATION.length) : undefined;
    const negatedFlag = options.get(negated)?.takesValue === false ? options.get(negated) : undefined;
    if (strict) checkUsage(token, options.get(token.name) ?? negatedFlag, allowPositionals);
    const isNegation = negated !== undefined && token.value === undefined;
    if (isNegation) token.name = negated;
    const { name, value = !isNegation } = token;
    if (name === '__proto__') continue;
    if (!options.get(name)?.multiple) values[name] = value;
    else if (name in values) values[name].push(value);
    else values[name] = [value];
  }
  for (const { name, fallback } of options.values()) {
    if (fallback !== undefined && name !== '__proto__') values[name] ??= fallback;
  }
  return withTokens ? { values, positionals, tokens } : { values, positionals };
}
