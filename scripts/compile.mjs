// Compiles the source to build/tsc.
import { rmSync } from 'node:fs';
import ts from 'typescript';

const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
const { fileNames, options } = ts.parseJsonConfigFileContent(config, ts.sys, process.cwd());
// Without that option tsc inlines const enums, which the kernels' loops need.
const program = ts.createProgram(fileNames, { ...options, verbatimModuleSyntax: false });

rmSync(options.outDir, { recursive: true, force: true });
const problems = [
  ...program.getSyntacticDiagnostics(),
  ...program.getSemanticDiagnostics(),
  ...program.emit().diagnostics,
];
if (problems.length > 0) {
  console.error(ts.formatDiagnostics(problems, ts.createCompilerHost(options)));
  process.exit(1);
}
