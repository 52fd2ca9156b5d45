// Usage: bench_video_opencv VIDEO OUT.mp4
//
// What `granule paint` does by default, but for the sound, as one would write it with OpenCV. That
// uses every core.

#include <opencv2/videoio.hpp>
#include <opencv2/xphoto/oilpainting.hpp>

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  cv::VideoCapture reader(argv[1], cv::CAP_FFMPEG);
  cv::VideoWriter writer;
  for (cv::Mat frame, painted; reader.read(frame); writer.write(painted)) {
    cv::xphoto::oilPainting(frame, painted, 4, 12);
    if (writer.isOpened()) continue;
    int h264 = cv::VideoWriter::fourcc('a', 'v', 'c', '1');
    if (!writer.open(argv[2], cv::CAP_FFMPEG, h264, reader.get(cv::CAP_PROP_FPS), frame.size()))
      break;
  }
  return writer.isOpened() ? 0 : 1;
}
