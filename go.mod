module github.com/dsa-analysis/dsa

go 1.26.0
