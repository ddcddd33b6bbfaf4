// A format reads one tool's report: its failures and its totals. docs/formats.md says how to add one.

import { dotnetTest } from './dotnet/dotnet-test.js';
import { msbuild } from './dotnet/msbuild.js';
import { exunit } from './elixir/exunit.js';
import type { Format } from './format.js';
import { goBuild } from './go/go-build.js';
import { goJson } from './go/go-json.js';
import { goTest } from './go/go-test.js';
import { ava } from './js/ava.js';
import { bun } from './js/bun.js';
import { eslint } from './js/eslint.js';
import { jasmine } from './js/jasmine.js';
import { jest } from './js/jest.js';
import { karma } from './js/karma.js';
import { mocha } from './js/mocha.js';
import { nodeTest } from './js/node-test.js';
import { playwright } from './js/playwright.js';
import { tsc } from './js/tsc.js';
import { vitest } from './js/vitest.js';
import { jestJson } from './json/jest-json.js';
import { playwrightJson } from './json/playwright-json.js';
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
import { mypy } from './python/mypy.js';
import { pytest } from './python/pytest.js';
import { ruff } from './python/ruff.js';
import { sympy } from './python/sympy.js';
import { unittest } from './python/unittest.js';
import { minitest } from './ruby/minitest.js';
import { rspec } from './ruby/rspec.js';
import { cargoTest } from './rust/cargo-test.js';
import { nextest } from './rust/nextest.js';
import { rustc } from './rust/rustc.js';
import { tap } from './tap/tap.js';

/** Where two formats claim the same line, the earlier one has it. */
export const FORMATS: Format[] = [
  ...[pytest, unittest, sympy, mypy, ruff],
  ...[vitest, jest, mocha, nodeTest, tap, playwright, jasmine, karma, bun, ava, tsc, eslint],
  ...[jestJson, playwrightJson],
  ...[cargoTest, nextest, rustc],
  ...[ctest, gcc, googletest, linker, swiftTest],
  ...[dotnetTest, msbuild],
  ...[goBuild, goJson, goTest],
  ...[gradle, javac, kotlin, scalac, scalatest, surefire],
  ...[minitest, rspec, pest, phpunit, exunit],
];
