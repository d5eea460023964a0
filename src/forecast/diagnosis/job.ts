import { Diagnosis, excerpt } from './diagnosis';
import { Evidence } from './evidence';
import { MEMORY_RULES } from './memory';
import { PART_RULES } from './parts';
import { PROGRAM_RULES } from './program';
import { SCHEDULING_RULES } from './scheduling';

/** What was done to a job comes before the errors that it raised in consequence. */
const RULES = [...SCHEDULING_RULES, ...MEMORY_RULES, ...PART_RULES, ...PROGRAM_RULES];

/** @param clientStatus - what `spark-submit` or `hadoop jar` exited with */
export function diagnoseJob(evidence: Evidence, clientStatus: number): Diagnosis {
  for (const rule of RULES) {
    const diagnosis = rule(evidence);
    if (diagnosis) return diagnosis;
  }
  const { report, masterLog, clientLog, driverOutput } = evidence;
  const lastLine = (text: string) => excerpt(text.trim().split('\n').pop()!);
  const status = /User application exited with (?:status )?(\d+)/.exec(`${report?.diagnostics}${masterLog}`)?.[1];
  if (/did not initialize|exitCode: 13\b/.test(`${report?.diagnostics}${masterLog}`) && !status) {
    return {
      cause: 'The program ended without starting a SparkContext on YARN.',
      fix: 'Create a SparkSession early in the program, and do not set its master in the code.',
    };
  }
  const complaint = clientLog.split('\n').filter((line) => !/^\d\d[\d/-]+ \d\d:\S+ (INFO|WARN)/.test(line));
  const words = lastLine(driverOutput) || lastLine(complaint.join('\n'));
  return {
    cause:
      status || clientStatus
        ? `The program exited with status ${status ?? clientStatus}.${words && ` Its last line was: ${words}`}`
        : `The application ended as ${report?.finalStatus}: ${excerpt(report?.diagnostics ?? '')}`,
    fix: "Correct what the program's output above reports.",
  };
}
