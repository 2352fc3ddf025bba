#include "lockstep/io/compression.hpp"

#define ZLIB_CONST
#include <fmt/core.h>
#include <zlib.h>
#include <zstd.h>

#include <cerrno>
#include <new>
#include <system_error>
#include <utility>

#include "lockstep/numerics/error.hpp"

namespace lockstep::io {
namespace {

constexpr std::size_t kPieceSize = std::size_t{1} << 16;
constexpr int kGzipWindow = MAX_WBITS + 16;

/// zlib keeps a pointer to it, so it stays in one place.
class GzipStream : public z_stream {
 public:
  explicit GzipStream(int (*end)(z_streamp)) : z_stream{}, end_(end) {}
  GzipStream(const GzipStream&) = delete;
  GzipStream& operator=(const GzipStream&) = delete;
  ~GzipStream() { end_(this); }

  /// Takes from `input` and fills `output` from `start` on, then shortens both.
  int pass(int (*code)(z_streamp, int), int flush, std::string_view& input, std::string& output, std::size_t start) {
    const std::string_view piece = input.substr(0, kPieceSize);
    next_in = reinterpret_cast<const Bytef*>(piece.data());
    avail_in = static_cast<uInt>(piece.size());
    next_out = reinterpret_cast<Bytef*>(output.data() + start);
    avail_out = static_cast<uInt>(output.size() - start);
    const int status = code(this, flush);
    input.remove_prefix(piece.size() - avail_in);
    output.resize(output.size() - avail_out);
    return status;
  }

 private:
  int (*end_)(z_streamp);
};

/// Gathers short texts, since each call of a library costs more than copying a row.
class GatheringCompressor : public Compressor {
 public:
  std::string_view add(std::string_view text) final {
    gathered_ += text;
    is_within_member_ = is_within_member_ || !text.empty();
    return gathered_.size() < kPieceSize ? std::string_view() : pack_gathered(false);
  }

  std::string_view end_member() final {
    return std::exchange(is_within_member_, false) ? pack_gathered(true) : std::string_view();
  }

 protected:
  /// Takes from `input` and fills `output` from `start` on, then shortens both. Returns whether the member has ended.
  virtual bool pack(std::string_view& input, bool ends, std::string& output, std::size_t start) = 0;

 private:
  std::string_view pack_gathered(bool ends) {
    packed_.clear();
    std::string_view input = gathered_;
    for (bool has_ended = false; ends ? !has_ended : !input.empty();) {
      const std::size_t start = packed_.size();
      packed_.resize(start + kPieceSize);
      has_ended = pack(input, ends, packed_, start);
    }
    gathered_.clear();
    return packed_;
  }

  std::string gathered_;
  std::string packed_;
  bool is_within_member_ = false;
};

class GzipCompressor final : public GatheringCompressor {
 public:
  explicit GzipCompressor(int level) {
    constexpr int kMemoryLevel = 8;
    if (deflateInit2(&stream_, level, Z_DEFLATED, kGzipWindow, kMemoryLevel, Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }

 protected:
  bool pack(std::string_view& input, bool ends, std::string& output, std::size_t start) override {
    const int flush = ends && input.size() <= kPieceSize ? Z_FINISH : Z_NO_FLUSH;
    if (stream_.pass(deflate, flush, input, output, start) != Z_STREAM_END) return false;
    deflateReset(&stream_);
    return true;
  }

 private:
  GzipStream stream_{deflateEnd};
};

class ZstdCompressor final : public GatheringCompressor {
 public:
  ZstdCompressor(int level, bool with_checksum) {
    if (!context_) throw std::bad_alloc();
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, level);
    ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_checksumFlag, with_checksum ? 1 : 0);
  }

 protected:
  bool pack(std::string_view& input, bool ends, std::string& output, std::size_t start) override {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{output.data(), output.size(), start};
    const std::size_t left = ZSTD_compressStream2(context_.get(), &to, &from, ends ? ZSTD_e_end : ZSTD_e_continue);
    if (ZSTD_isError(left) != 0) throw Error(fmt::format("cannot compress: {}", ZSTD_getErrorName(left)));
    input.remove_prefix(from.pos);
    output.resize(to.pos);
    return left == 0;
  }

 private:
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context_{ZSTD_createCCtx(), ZSTD_freeCCtx};
};

class GzipDecompressor final : public Decompressor {
 public:
  GzipDecompressor() {
    if (inflateInit2(&stream_, kGzipWindow) != Z_OK) throw std::bad_alloc();
  }

 protected:
  bool unpack(std::string_view& input, std::string& text) override {
    const int status = stream_.pass(inflate, Z_NO_FLUSH, input, text, 0);
    if (status == Z_OK || status == Z_BUF_ERROR) return false;
    if (status != Z_STREAM_END) {
      throw Error(
          fmt::format("the gzip archive is damaged: {}", stream_.msg != nullptr ? stream_.msg : zError(status)));
    }
    inflateReset(&stream_);
    return true;
  }

 private:
  GzipStream stream_{inflateEnd};
};

class ZstdDecompressor final : public Decompressor {
 protected:
  bool unpack(std::string_view& input, std::string& text) override {
    if (!context_) throw std::bad_alloc();
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{text.data(), text.size(), 0};
    const std::size_t left = ZSTD_decompressStream(context_.get(), &to, &from);
    if (ZSTD_isError(left) != 0) throw Error(fmt::format("the zstd archive is damaged: {}", ZSTD_getErrorName(left)));
    input.remove_prefix(from.pos);
    text.resize(to.pos);
    return left == 0;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

}  // namespace

Compression Compression::for_name(std::string_view path) {
  if (path.ends_with(".gz")) return {Kind::gzip};
  return {path.ends_with(".zst") ? Kind::zstd : Kind::none};
}

void Compression::check() const {
  const int least = kind == Kind::gzip ? Z_DEFAULT_COMPRESSION : ZSTD_minCLevel();
  const int most = kind == Kind::gzip ? Z_BEST_COMPRESSION : ZSTD_maxCLevel();
  if (!level || (*level >= least && *level <= most)) return;
  throw Error(fmt::format("the level of compression must be from {} to {}, not {}", least, most, *level));
}

OutputFile Compression::applied_to(OutputFile file) const {
  if (kind == Kind::gzip) file.compress(std::make_shared<GzipCompressor>(level.value_or(Z_DEFAULT_COMPRESSION)));
  if (kind == Kind::zstd) file.compress(std::make_shared<ZstdCompressor>(level.value_or(0), with_checksum));
  return file;
}

std::shared_ptr<Decompressor> Decompressor::for_start(std::string_view bytes) {
  std::shared_ptr<Decompressor> made;
  if (bytes.starts_with("\x1F\x8B")) made = std::make_shared<GzipDecompressor>();
  if (bytes.starts_with("\x28\xB5\x2F\xFD")) made = std::make_shared<ZstdDecompressor>();
  if (made) made->input_ = bytes;
  return made;
}

void Decompressor::read(std::FILE* file, std::string& text) {
  for (text.clear(); text.empty();) {
    if (unread_ == input_.size()) {
      input_.resize(kPieceSize);
      input_.resize(file != nullptr ? std::fread(input_.data(), 1, kPieceSize, file) : 0);
      unread_ = 0;
      if (file != nullptr && std::ferror(file) != 0) throw Error(std::generic_category().message(errno));
    }
    if (input_.empty() && !is_within_member_) return;
    std::string_view rest = std::string_view(input_).substr(unread_);
    text.resize(kPieceSize);
    is_within_member_ = !unpack(rest, text);
    unread_ = input_.size() - rest.size();
    if (input_.empty() && text.empty() && is_within_member_) throw Error("the archive is cut short");
  }
}

}  // namespace lockstep::io
