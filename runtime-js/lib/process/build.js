// What this build is. Packages read `versions` to learn what exists, so it names the levels of Node
// and of its libraries whose behaviour Coil follows, though of those it contains only OpenSSL.
import { runtimeOptions } from 'native:options';
import {
  coilVersion,
  hasAddons,
  hasInspector,
  hasIntl,
  hasTls,
  hasTypeScript,
  intlVersions,
  opensslVersion,
  process,
  sqliteVersion,
} from 'native:process';

export const versions = {
  node: process.version.slice(1),
  coil: coilVersion,
  ...Object.fromEntries(intlVersions()),
  modules: '137',
  ...(hasAddons && { napi: '10' }),
  ...(opensslVersion && { openssl: opensslVersion }),
  ...(sqliteVersion && { sqlite: sqliteVersion }),
  uv: '1.51.0',
  v8: '13.6.233.17-node.0',
};

export const release = { name: 'node', lts: 'Krypton' };

const typeScriptMode = runtimeOptions.modules.transformTypes ? 'transform' : 'strip';

export const features = {
  inspector: hasInspector,
  debug: false,
  uv: true,
  ipv6: true,
  tls_alpn: hasTls,
  tls_sni: hasTls,
  tls_ocsp: hasTls,
  tls: hasTls,
  openssl_is_boringssl: false,
  cached_builtins: false,
  require_module: !runtimeOptions.modules.noRequireModule,
  typescript: hasTypeScript && !runtimeOptions.modules.noStripTypes && typeScriptMode,
};

export const config = Object.freeze({
  target_defaults: Object.freeze({ default_configuration: 'Release' }),
  variables: Object.freeze({
    asan: 0,
    host_arch: process.arch,
    target_arch: process.arch,
    napi_build_version: '10',
    node_module_version: Number(versions.modules),
    node_shared: false,
    node_use_amaro: hasTypeScript,
    v8_enable_i18n_support: Number(hasIntl),
  }),
});
