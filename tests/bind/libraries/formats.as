// zlib, SQLite, libpng and stb_image together.

void case_zlib_round_trips() {
    string text = "to and fro, to and fro, to and fro";
    uLongf packed_size = compressBound(text.length()), size = text.length();
    array<uint8> packed(packed_size), unpacked(size);
    println(compress(packed, packed_size, text, text.length()) + " " + uncompress(unpacked, size, packed, packed_size));  // > 0 0
    println((crc32(0, unpacked, size) == crc32(0, text, size)) + " " + crc32(0, "123456789", 9) + " " + (zlibVersion() == ZLIB_VERSION));  // > true 3421780262 true
    z_stream stream;
    c_pointer output(100);
    @stream.next_in = c_pointer(packed);
    @stream.next_out = output;
    stream.avail_in = packed_size;
    stream.avail_out = output.length();
    println((inflateInit(stream) == Z_OK) + " " + (inflate(stream, Z_FINISH) == Z_STREAM_END) + " " + output[1] + " " + inflateEnd(stream));  // > true true 111 0
    gzFile@ file = gzopen("text.gz", "wb");
    gzputs(file, "a line");
    gzclose(file);
    @file = gzopen("text.gz", "rb");
    string line;
    gzgets(file, line, 80);
    println(line + " " + gzclose(file));  // > a line 0
}

sqlite3_stmt@ statement;

void case_sqlite_answers_queries() {
    sqlite3@ database;
    string error;
    println(sqlite3_open(":memory:", database) + " " + sqlite3_exec(database, "create table t(word, n)", null, error));  // > 0 0
    sqlite3_prepare_v2(database, "insert into t values (?, ?) returning upper(word)", -1, statement, void);
    sqlite3_bind_text(statement, 1, "a temporary text, number " + SQLITE_ERROR, -1);
    sqlite3_bind_int64(statement, 2, 5000000000);
    println((sqlite3_step(statement) == SQLITE_ROW) + " " + sqlite3_column_text(statement, 0));  // > true A TEMPORARY TEXT, NUMBER 1
    sqlite3_finalize(statement);
    refused(function() { sqlite3_step(statement); });  // > The argument 1 of sqlite3_step has been freed
    sqlite3_exec(database, "select n from t", function(count, values, names) { println(names[0] + "=" + values[0]); return 0; }, void);  // > n=5000000000
    println(sqlite3_exec(database, "select * from absent", null, error) + " " + error);  // > 1 no such table: absent
    sqlite3_close(database);
}

void case_stb_reads_what_libpng_wrote() {
    png_image image;
    image.version = PNG_IMAGE_VERSION;
    image.width = 2;
    image.height = 1;
    image.format = PNG_FORMAT_RGB;
    println("" + png_image_write_to_file(image, "two.png", 0, c_pointer(array<uint8> = {1, 2, 3, 4, 5, 6}), 0));  // > 1
    int width = 0, height = 0, channels = 0;
    array<uint8>@ pixels = stbi_load("two.png", width, height, channels, STBI_rgb);
    println(width + " " + height + " " + pixels.length() + " " + pixels[4]);  // > 2 1 6 5
}
