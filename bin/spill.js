#!/usr/bin/env node
require('../dist/loader.cjs').loadCli(`${__dirname}/../dist`, require);
