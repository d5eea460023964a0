import * as path from 'node:path';
import { Size, SparkApplicationOptions, SparkCode } from '../../../src';
import { scratch } from '../host';

/** A small job whose program has a session called `spark`. */
export function program(body: string, options: Partial<SparkApplicationOptions> = {}): SparkApplicationOptions {
  const text = `from pyspark.sql import SparkSession\nspark = SparkSession.builder.getOrCreate()\n${body}\n`;
  return {
    code: SparkCode.fromPythonFile(path.join(scratch({ 'job.py': text }), 'job.py')),
    executorMemory: Size.mebibytes(512),
    ...options,
    sparkProperties: { 'spark.executor.instances': '1', 'spark.yarn.maxAppAttempts': '1', ...options.sparkProperties },
  };
}

/** `spark-sql` with no application on YARN. */
export const sparkSql = (sql: string) => ['spark-sql', '--master', 'local[1]', '-e', sql];
