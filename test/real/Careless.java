import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;

/** Usage: Careless ignore|leave INPUT OUTPUT. It ignores its job's failure, or leaves before the job has begun. */
public class Careless {
  public static class Failing extends Mapper<Object, Object, Object, Object> {
    @Override
    protected void setup(Context context) {
      throw new IllegalStateException("no such column");
    }
  }

  public static void main(String[] args) throws Exception {
    Job job = Job.getInstance();
    job.setJobName(args[0]);
    job.setJarByClass(Careless.class);
    job.setNumReduceTasks(0);
    job.setMaxMapAttempts(1);
    FileInputFormat.addInputPath(job, new Path(args[1]));
    FileOutputFormat.setOutputPath(job, new Path(args[2]));
    if (args[0].equals("ignore")) {
      job.setMapperClass(Failing.class);
      job.waitForCompletion(true);
    } else {
      // The program's own tags replace those that it was given.
      job.getConfiguration().set("mapreduce.job.tags", "nightly");
      job.submit();
    }
  }
}
