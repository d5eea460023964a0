import java.net.URL;

/** Prints what a launcher made of its command line. */
public class Report {
  public static void main(String[] arguments) {
    URL winner = ClassLoader.getSystemResource("org/apache/spark/SparkConf.class");
    System.out.println("SparkConf: " + (winner == null ? "none" : winner.getPath().contains("spark-core") ? "Spark's" : "own"));
    System.out.println("arguments: " + String.join(" ", arguments));
    System.out.println("archive: " + System.getProperty("java.class.path").startsWith("/opt/java/tuning/"));

    Module base = Object.class.getModule();
    base.getPackages().stream()
        .filter(name -> base.isOpen(name, Report.class.getModule()))
        .sorted()
        .forEach(name -> System.out.println("open: " + name));
  }
}
