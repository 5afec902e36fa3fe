"""Know a picture by the end of its name, without loading Pillow."""

from pathlib import Path

_READ = """
    .apng .avif .avifs .blp .bmp .cur .dcx .dds .dib .fits .gif .icns .ico .j2c .j2k .jfif .jp2 .jpc
    .jpe .jpeg .jpf .jpg .jpx .mpo .msp .pbm .pcd .pcx .pfm .pgm .png .pnm .ppm .psd .pxr .qoi .ras
    .rgb .rgba .sgi .tga .tif .tiff .webp .xbm .xpm
"""
_NOT_READ = """
    .ai .arw .cr2 .cr3 .dcm .dicom .dng .emf .eps .exr .hdr .heic .heif .hif .jxl .jxr .nef .orf
    .pam .pef .raf .rw2 .srw .svg .svgz .wmf .xcf
"""
FOREIGN = frozenset(_NOT_READ.split())  # of pictures in formats that Pillow does not decode
PICTURES = FOREIGN | frozenset(_READ.split())


def is_picture(path: Path) -> bool:
    """Whether the file is named as a picture, be it one that can be read or not."""
    return path.suffix.lower() in PICTURES and not path.name.startswith(".") and path.is_file()
