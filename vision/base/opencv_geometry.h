#pragma once

#include <opencv2/imgproc.hpp>

// OpenCV 5 moved shapes and transforms out of imgproc.
#if CV_VERSION_MAJOR >= 5
#include <opencv2/geometry.hpp>
#endif
