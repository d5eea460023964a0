package example;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.sum;

import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Usage: SalesReport FOLDER LEAST_AMOUNT. Prints each region's total of the sales from that amount up. */
public final class SalesReport {
  public static void main(String[] args) {
    int leastAmount = Integer.parseInt(args[1]);
    SparkSession spark = SparkSession.builder().getOrCreate();
    var sales = spark.read().schema("region string, amount int").option("header", true).csv(args[0]);
    var totals = sales.where(col("amount").geq(leastAmount)).groupBy("region").agg(sum("amount")).orderBy("region");
    for (Row row : totals.collectAsList()) {
      System.out.println(row.mkString(" "));
    }
    spark.stop();
  }
}
