import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.*;
import org.apache.lucene.store.FSDirectory;

public class Search {
    static final String[] SYLLABLES = {"ka", "lo", "mi", "ne", "ru", "sa", "ti", "ve", "ing", "ed", "s"};
    static final Random random = new Random(1);

    static String word() {
        return random.ints(1 + random.nextInt(4), 0, SYLLABLES.length).mapToObj(at -> SYLLABLES[at])
                .collect(Collectors.joining());
    }

    static void index(FSDirectory directory, int documents) throws Exception {
        IndexWriterConfig config = new IndexWriterConfig(new EnglishAnalyzer())
                .setOpenMode(IndexWriterConfig.OpenMode.CREATE).setMaxBufferedDocs(500)
                .setMergePolicy(new LogDocMergePolicy());
        try (IndexWriter writer = new IndexWriter(directory, config)) {
            for (int id = 0; id < documents; id++) {
                Document document = new Document();
                document.add(new IntPoint("year", 1900 + id % 120));
                document.add(new TextField("text", Stream.generate(Search::word).limit(40).collect(Collectors.joining(" ")), Field.Store.YES));
                writer.addDocument(document);
            }
            writer.deleteDocuments(IntPoint.newRangeQuery("year", 1950, 1955));
            writer.forceMerge(1);
        }
    }

    public static void main(String[] arguments) throws Exception {
        FSDirectory directory = FSDirectory.open(Path.of(arguments[0]));
        index(directory, Integer.parseInt(arguments[1]));
        try (DirectoryReader reader = DirectoryReader.open(directory)) {
            IndexSearcher searcher = new IndexSearcher(reader);
            QueryParser parser = new QueryParser("text", new EnglishAnalyzer());
            for (int i = 0; i < 200; i++) {
                String[] forms = {"%s %s", "\"%s %s\"~3", "+%s* -%s", "%s~1 %s"};
                Query query = parser.parse(forms[i % forms.length].formatted(word(), word()));
                System.out.print(query + ": " + searcher.count(query));
                for (ScoreDoc hit : searcher.search(query, 2).scoreDocs) {
                    System.out.printf(" %.3f %.20s", hit.score, searcher.doc(hit.doc).get("text"));
                }
                System.out.println();
            }
        }
    }
}
