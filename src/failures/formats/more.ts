import { dotnetTest } from './dotnet/dotnet-test.js';
import { msbuild } from './dotnet/msbuild.js';
import { exunit } from './elixir/exunit.js';
import type { Format } from './format.js';
import { goBuild } from './go/go-build.js';
import { goJson } from './go/go-json.js';
import { goTest } from './go/go-test.js';
import { gradle } from './jvm/gradle.js';
import { javac } from './jvm/javac.js';
import { kotlin } from './jvm/kotlin.js';
import { scalac } from './jvm/scalac.js';
import { scalatest } from './jvm/scalatest.js';
import { surefire } from './jvm/surefire.js';
import { ctest } from './native/ctest.js';
import { gcc } from './native/gcc.js';
import { googletest } from './native/googletest.js';
import { linker } from './native/linker.js';
import { swiftTest } from './native/swift-test.js';
import { pest } from './php/pest.js';
import { phpunit } from './php/phpunit.js';
import { minitest } from './ruby/minitest.js';
import { rspec } from './ruby/rspec.js';
import { cargoTest } from './rust/cargo-test.js';
import { nextest } from './rust/nextest.js';
import { rustc } from './rust/rustc.js';

/** The formats of tools outside Python and JavaScript. */
export const MORE_FORMATS: Format[] = [
  cargoTest,
  ctest,
  dotnetTest,
  exunit,
  gcc,
  goBuild,
  goJson,
  goTest,
  googletest,
  gradle,
  javac,
  kotlin,
  linker,
  minitest,
  msbuild,
  nextest,
  pest,
  phpunit,
  rspec,
  rustc,
  scalac,
  scalatest,
  surefire,
  swiftTest,
];
