import { Token } from 'cdktf';
import {
  DeployMode,
  Duration,
  Size,
  SparkApplication,
  SparkApplicationOptions,
  SparkCode,
  SparkDefaults,
} from '../../src';

const python = (options: Partial<SparkApplicationOptions> = {}) =>
  new SparkApplication({ code: SparkCode.fromPythonFile('job.py'), ...options });

describe('production arguments', () => {
  test('hold nothing but the master, the mode and the file by default', () => {
    expect(python().submitArguments).toEqual(['--master', 'yarn', '--deploy-mode', 'cluster', 'job.py']);
  });

  test('spell every typed option', () => {
    const application = new SparkApplication({
      code: SparkCode.fromJar('hdfs:///jobs/etl.jar', 'com.acme.Etl'),
      arguments: ['--day', '1'],
      name: 'Nightly ETL',
      queue: { path: 'root.etl' },
      queueName: 'etl',
      user: 'oozie',
      proxyUser: 'etl',
      driverMemory: Size.gibibytes(4),
      driverCores: 2,
      driverMemoryOverhead: Size.mebibytes(0),
      executorMemory: Size.gibibytes(1.5),
      executorCores: 4,
      executorMemoryOverhead: Size.mebibytes(700),
      numExecutors: 3,
      dynamicAllocation: {
        minExecutors: 1,
        maxExecutors: 9,
        initialExecutors: 2,
        executorIdleTimeout: Duration.minutes(2),
      },
      offHeapMemory: Size.mebibytes(256),
      pysparkMemory: Size.mebibytes(128),
      pyFiles: ['a.zip', 'b.py'],
      jars: ['c.jar'],
      files: ['d.conf#app.conf'],
      archives: ['e.tgz#env'],
      packages: ['org.acme:lib:1.0'],
      excludePackages: ['org.acme:old'],
      repositories: ['https://mirror.example/maven'],
      ivySettings: 'ivy.xml',
      applicationMasterEnvironment: { TZ: 'UTC' },
      executorEnvironment: { A: 'x=y' },
      driverJavaOptions: ['-Da=1', '-XX:OnOutOfMemoryError=kill -9 %p'],
      executorJavaOptions: ['-Dq="\\'],
      driverClassPath: ['x.jar', 'y/*'],
      executorClassPath: ['z.jar'],
      maxAttempts: 1,
      attemptFailuresValidityInterval: Duration.millis(1500),
      speculation: false,
      applicationMasterNodeLabel: 'core',
      executorNodeLabel: 'spot',
      tags: ['nightly', 'etl'],
      priority: 0,
    });
    expect(application.user).toBe('etl');
    expect(application.warnings).toEqual([]);
    expect(application.submitCommand.split(' \\\n  ')).toEqual([
      'spark-submit',
      '--master yarn',
      '--deploy-mode cluster',
      '--class com.acme.Etl',
      '--proxy-user etl',
      "--name 'Nightly ETL'",
      '--queue root.etl',
      '--driver-memory 4096m',
      '--driver-cores 2',
      '--executor-memory 1536m',
      '--executor-cores 4',
      '--num-executors 3',
      '--py-files a.zip,b.py',
      '--jars c.jar',
      '--files d.conf#app.conf',
      '--archives e.tgz#env',
      '--packages org.acme:lib:1.0',
      '--exclude-packages org.acme:old',
      '--repositories https://mirror.example/maven',
      `--driver-java-options '-Da=1 "-XX:OnOutOfMemoryError=kill -9 %p"'`,
      "--driver-class-path 'x.jar:y/*'",
      '--conf spark.driver.memoryOverhead=0m',
      '--conf spark.dynamicAllocation.enabled=true',
      '--conf spark.dynamicAllocation.executorIdleTimeout=120s',
      '--conf spark.dynamicAllocation.initialExecutors=2',
      '--conf spark.dynamicAllocation.maxExecutors=9',
      '--conf spark.dynamicAllocation.minExecutors=1',
      '--conf spark.dynamicAllocation.shuffleTracking.enabled=false',
      '--conf spark.executor.extraClassPath=z.jar',
      String.raw`--conf 'spark.executor.extraJavaOptions="-Dq=\"\\"'`,
      '--conf spark.executor.memoryOverhead=700m',
      '--conf spark.executor.pyspark.memory=128m',
      '--conf spark.executorEnv.A=x=y',
      '--conf spark.jars.ivySettings=ivy.xml',
      '--conf spark.memory.offHeap.enabled=true',
      '--conf spark.memory.offHeap.size=256m',
      '--conf spark.shuffle.service.enabled=true',
      '--conf spark.speculation=false',
      '--conf spark.yarn.am.attemptFailuresValidityInterval=1500ms',
      '--conf spark.yarn.am.nodeLabelExpression=core',
      '--conf spark.yarn.appMasterEnv.TZ=UTC',
      '--conf spark.yarn.executor.nodeLabelExpression=spot',
      '--conf spark.yarn.maxAppAttempts=1',
      '--conf spark.yarn.priority=0',
      '--conf spark.yarn.tags=nightly,etl',
      'hdfs:///jobs/etl.jar --day 1',
    ]);
    expect(SparkApplication.fromCommand(application.submitCommand).submitArguments).toEqual(
      application.submitArguments,
    );
  });

  test('run a SQL file as spark-sql does', () => {
    const sql = new SparkApplication({ code: SparkCode.fromSqlFile('q.sql'), arguments: ['--hivevar', 'day=1'] });
    expect(sql.submitArguments.join(' ')).toBe(
      '--master yarn --deploy-mode client --class org.apache.spark.sql.hive.thriftserver.SparkSQLCLIDriver ' +
        'spark-internal -f q.sql --hivevar day=1',
    );
    expect(SparkApplication.fromArguments(sql.submitArguments).options).toMatchObject(sql.options);
  });

  test('let a raw property win, even over an option that is written as a flag', () => {
    const sparkProperties = { 'spark.executor.memory': '3g', 'spark.submit.deployMode': 'client' };
    expect(python({ executorMemory: Size.gibibytes(1), sparkProperties }).submitArguments.join(' ')).toBe(
      '--master yarn --deploy-mode client --executor-memory 3g job.py',
    );
  });

  test('carry tokens through unjudged', () => {
    const [text, count] = [Token.asString({ later: 1 }), Token.asNumber({ later: 2 })];
    const application = python({ code: SparkCode.fromPythonFile(text), numExecutors: count, files: [`${text}#a`] });
    expect(application.submitArguments.slice(4)).toEqual(['--num-executors', `${count}`, '--files', `${text}#a`, text]);
    expect(application.localFiles).toEqual([]);
  });
});

test.each<[Partial<SparkApplicationOptions>, string]>([
  [{ executorCores: 0 }, 'executorCores must be a whole number, 1 or more, got 0.'],
  [{ numExecutors: 1.5 }, 'numExecutors must be a whole number, 0 or more, got 1.5.'],
  [{ dynamicAllocation: { maxExecutors: 0 } }, 'dynamicAllocation.maxExecutors must be a whole number, 1 or more'],
  [{ driverMemory: Size.kibibytes(1500) }, 'got 1500 KiB. Use Size.mebibytes(2).'],
  [{ driverMemory: '4g' as never }, 'driverMemory must be a Size, such as Size.gibibytes(2), got "4g".'],
  [{ jars: ['a.jar,b.jar'] }, 'jars has the entry "a.jar,b.jar", which Spark would split at the comma.'],
  [{ executorEnvironment: { 'A=B': 'c' } }, 'executorEnvironment has the name "A=B".'],
  [{ sparkProperties: { 'spark.master': 'local[2]' } }, 'The master is "local[2]"'],
  [{ code: SparkCode.fromSqlFile('q.sql'), deployMode: DeployMode.CLUSTER }, 'only in client mode'],
  [{ code: 'job.py' as never }, 'Give a SparkCode'],
])('refuses a bad option (%#)', (options, message) => {
  expect(() => python(options)).toThrow(message);
});

test('refuses a main file that Spark would mistake', () => {
  expect(() => SparkCode.fromPythonFile('job')).toThrow('unless its name ends in .py');
  expect(() => SparkCode.fromJar('')).toThrow('needs the path or URI of a file');
});

test('warns of settings that have no effect', () => {
  expect(python({ applicationMasterCores: 2, sparkProperties: { 'fs.defaultFS': 'x' } }).warnings).toEqual([
    expect.stringContaining('Spark ignores "fs.defaultFS"'),
    expect.stringContaining('spark.yarn.am.cores has no effect in cluster mode'),
  ]);
  expect(python({ deployMode: DeployMode.CLIENT, driverCores: 2 }).warnings).toEqual([
    expect.stringContaining('spark.driver.cores has no effect in client mode'),
  ]);
});

describe('local files', () => {
  const application = python({
    pyFiles: ['job.py', 'hdfs:///lib.zip'],
    jars: ['local:/opt/x.jar', 's3a://bucket/y.jar', 'C:\\jars\\z.jar'],
    files: ['file:///etc/my%20app.conf#app.conf', 'constructor'],
    sparkProperties: { 'spark.yarn.dist.archives': 'env.tgz#env' },
  });

  test('are those without a remote scheme, each once', () => {
    expect(application.localFiles).toEqual(['job.py', 'C:\\jars\\z.jar', '/etc/my app.conf', 'constructor', 'env.tgz']);
  });

  test('move with their aliases, and leave the original alone', () => {
    const moved = application.relocate({ 'job.py': '/0/job.py', '/etc/my app.conf': '/1/c', 'env.tgz': '/2/env.tgz' });
    expect(moved.code.location).toBe('/0/job.py');
    expect(moved.properties).toMatchObject({
      'spark.submit.pyFiles': '/0/job.py,hdfs:///lib.zip',
      'spark.files': '/1/c#app.conf,constructor',
      'spark.yarn.dist.archives': '/2/env.tgz#env',
    });
    expect(application.code.location).toBe('job.py');
  });
});

describe('effective properties', () => {
  test("are the job's over the defaults, and the defaults stay out of its arguments", () => {
    const defaults = SparkDefaults.fromText(
      'spark.executor.memory 8g\nspark.executor.cores 4\nspark.master yarn-client',
    );
    const application = python({ executorCores: 2 });
    expect(application.effectiveProperties(defaults)).toEqual({
      'spark.master': 'yarn',
      'spark.submit.deployMode': 'cluster',
      'spark.executor.memory': '8g',
      'spark.executor.cores': '2',
    });
    expect(application.submitArguments).not.toContain('8g');
  });

  test("prefer today's key from the defaults to an old key of the job, as Spark does", () => {
    const application = python({ sparkProperties: { 'spark.yarn.executor.memoryOverhead': '1000' } });
    const defaults = SparkDefaults.fromText('spark.executor.memoryOverhead 500');
    expect(application.effectiveProperties()['spark.executor.memoryOverhead']).toBe('1000');
    expect(application.effectiveProperties(defaults)['spark.executor.memoryOverhead']).toBe('500');
  });
});
